import type { Fact } from '../fact.ts';
import type { NeededProgram } from '../programs/needed.ts';
import { containerdPrograms } from './containerd/programs.ts';
import { crioPrograms } from './crio/programs.ts';
import type { RuntimeKind } from './daemon.ts';
import { dockerPrograms } from './docker/programs.ts';
import { runtime } from './selection.ts';

/** The services behind the kubelet's endpoint. */
export const runtimeUnits: Fact<string[]> = async ({ get }) => {
  const { kind, unit } = await get(runtime);
  return kind === 'cri-dockerd' ? [unit, 'docker.service'] : [unit];
};

const PROGRAMS: Readonly<Record<RuntimeKind, Fact<NeededProgram[]>>> = {
  containerd: containerdPrograms,
  crio: crioPrograms,
  docker: dockerPrograms,
  'cri-dockerd': dockerPrograms,
};

/** Often linked dynamically, and known to answer `--version`. Running them shows a missing library. */
const ANSWERS_VERSION = /(?:^|\/)(?:runc|crun|conmon)$/;

/** What the runtime runs, beyond the programs in its units. */
export const runtimePrograms: Fact<NeededProgram[]> = async ({ get }) =>
  (await get(PROGRAMS[(await get(runtime)).kind])).map((needed) => ({
    ...needed,
    answersVersion: needed.effect !== undefined && ANSWERS_VERSION.test(needed.program.name),
  }));
