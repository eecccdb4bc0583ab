import type { Fact } from '../fact.ts';
import type { NeededProgram } from '../programs/needed.ts';
import { containerdSearch } from './containerd/search.ts';
import { crioPrograms } from './crio/programs.ts';
import type { RuntimeKind } from './daemon.ts';
import { dockerPrograms } from './docker/programs.ts';
import { runtime } from './selection.ts';

/** The services behind the kubelet's endpoint. */
export const runtimeUnits: Fact<string[]> = async ({ get }) => {
  const { kind, unit } = await get(runtime);
  return kind === 'cri-dockerd' ? [unit, 'docker.service'] : [unit];
};

/** Without those that are installed where containerd will not look, which `containerd-opt-path` reports. */
const containerdPrograms: Fact<NeededProgram[]> = async ({ get }) =>
  (await get(containerdSearch)).sought
    .filter(({ copies }) => copies.length === 0)
    .toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault))
    .map(({ program, setting, handler, isDefault }) => ({
      program,
      source: setting?.source,
      neededBy: isDefault ? 'containerd' : `containerd's spare runtime ${handler.name}`,
      effect: isDefault ? 'pods' : undefined,
    }));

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
