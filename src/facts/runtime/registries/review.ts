import { NotApplicable } from '../../../model/errors.ts';
import { attempt, type Fact, type Gap } from '../../fact.ts';
import { containerdReadings, whicheverRelease } from '../containerd/config.ts';
import { crioConfig } from '../crio/config.ts';
import type { Fault } from '../fault.ts';
import { runtime } from '../selection.ts';
import { hostsFiles } from './hosts-toml.ts';
import { signaturePolicy } from './policy.ts';
import { registriesConf } from './registries-conf.ts';

export interface RegistryFiles {
  files: string[];
  faults: Fault[];
}

export const registryReview: Fact<RegistryFiles & { gaps: Gap[] }> = async ({ get }) => {
  const { kind } = await get(runtime);
  if (kind === 'containerd') {
    const found = whicheverRelease(await get(containerdReadings), hostsFiles, ({ faults }) => faults.length);
    return { ...found, gaps: [] };
  }
  if (kind !== 'crio') throw new NotApplicable("Docker's registries are part of its config (see runtime-config)");
  const crio = await get(crioConfig);
  const parts = await Promise.all([registriesConf, signaturePolicy].map((read) => get(attempt(() => read(crio)))));
  return {
    files: parts.flatMap(({ value }) => value?.files ?? []),
    faults: parts.flatMap(({ value }) => value?.faults ?? []),
    gaps: parts.flatMap(({ gap }) => gap ?? []),
  };
};
