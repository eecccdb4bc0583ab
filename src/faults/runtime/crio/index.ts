import { attempt, type Fact, optional } from '../../../facts/fact.ts';
import { kubeletVersion } from '../../../facts/kubelet/launch.ts';
import { crioConfig } from '../../../facts/runtime/crio/config.ts';
import { CRI_O } from '../../../facts/runtime/crio/daemon.ts';
import { crioStorage } from '../../../facts/runtime/crio/storage.ts';
import { requireArrived } from '../../../facts/runtime/daemon.ts';
import type { Problem } from '../../../model/problem.ts';
import { lacksAlpha, lacksCriV1 } from '../mismatches.ts';
import type { RegistryFiles, RuntimeFaults } from '../runtime-faults.ts';
import { crioConfigReview } from './config.ts';
import { crioDriverReview } from './driver.ts';
import { signaturePolicy } from './policy.ts';
import { crioPrograms } from './programs.ts';
import { registriesConf } from './registries-conf.ts';

const skew: Fact<Problem[]> = async ({ get }) => {
  const [crio, kubelet, launch] = await Promise.all([
    get(CRI_O.version),
    get(kubeletVersion),
    get(optional(CRI_O.launch)),
  ]);
  if (kubelet.minor === crio.minor) return [];
  return [
    {
      cause: 'runtime-version-skew',
      summary: `CRI-O 1.${crio.minor} is not made for kubelet 1.${kubelet.minor}`,
      message: `Each CRI-O release is supported only with the Kubernetes release of the same number. Here CRI-O is ${crio.text}, and the kubelet ${kubelet.text}.`,
      evidence: launch?.program.path ? [{ path: launch.program.path }] : [],
      fix: `Install CRI-O 1.${kubelet.minor}.`,
    },
  ];
};

export const crioFaults: RuntimeFaults = {
  config: crioConfigReview,
  async registries(context) {
    const { get } = context;
    const [crio, storage] = await Promise.all([get(crioConfig), get(optional(crioStorage))]);
    const settled = async (found: RegistryFiles): Promise<RegistryFiles> => {
      for (const path of found.faults.length > 0 ? found.files : [])
        await requireArrived(context, crio.launch, { value: path, source: { path } });
      return found;
    };
    const parts = await Promise.all(
      [registriesConf, signaturePolicy].map((read) => get(attempt(() => settled(read(crio, storage))))),
    );
    return {
      files: parts.flatMap(({ value }) => value?.files ?? []),
      faults: parts.flatMap(({ value }) => value?.faults ?? []),
      gaps: parts.flatMap(({ gap }) => gap ?? []),
    };
  },
  programs: crioPrograms,
  mismatches: [lacksCriV1('1.20'), lacksAlpha('1.26')],
  versionFaults: skew,
  driver: crioDriverReview,
  underOtherDriver: (_driver, _cgroupVersion, namesParents) =>
    namesParents
      ? { consequence: 'No pod will start: CRI-O refuses every sandbox', stops: 'pods' }
      : { consequence: 'Pods will run only while cgroupsPerQOS is false' },
};
