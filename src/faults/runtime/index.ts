import { type Fact, optional } from '../../facts/fact.ts';
import type { RuntimeKind } from '../../facts/runtime/daemon.ts';
import { runtimeNow } from '../../facts/runtime/now.ts';
import { runtime, runtimeUnits } from '../../facts/runtime/selection.ts';
import { fixOf, type Problem } from '../../model/problem.ts';
import type { NeededProgram } from '../programs/needed.ts';
import { containerdFaults } from './containerd/index.ts';
import { crioFaults } from './crio/index.ts';
import { criDockerdFaults, dockerFaults } from './docker/index.ts';
import type { ConfigReview, RegistryFiles, RuntimeFaults } from './runtime-faults.ts';
import { restarting } from './wording.ts';

export const RUNTIME_FAULTS: Readonly<Record<RuntimeKind, RuntimeFaults>> = {
  docker: dockerFaults,
  containerd: containerdFaults,
  crio: crioFaults,
  'cri-dockerd': criDockerdFaults,
};

export const configReview: Fact<ConfigReview> = async ({ get }) => {
  const review = await get(RUNTIME_FAULTS[(await get(runtime)).kind].config);
  const owner = (await get(runtimeUnits)).at(-1) ?? '';
  return { ...review, faults: review.faults.map((fault) => restarting(owner, fault)) };
};

export const registryReview: Fact<RegistryFiles> = async ({ get }) =>
  get(RUNTIME_FAULTS[(await get(runtime)).kind].registries);

/** Often linked dynamically, and known to answer `--version`. Running them shows a missing library. */
const ANSWERS_VERSION = /(?:^|\/)(?:runc|crun|conmon)$/;

export const runtimePrograms: Fact<NeededProgram[]> = async ({ get }) =>
  (await get(RUNTIME_FAULTS[(await get(runtime)).kind].programs)).map((needed) => ({
    ...needed,
    answersVersion: needed.effect !== undefined && ANSWERS_VERSION.test(needed.program.name),
  }));

/** Makes a fault in the runtime's files true for this host, as it runs now. */
export const asRunning: Fact<(fault: Problem) => Problem> = async ({ host, settings, get }) => {
  const [{ kind }, now] = await Promise.all([get(runtime), get(optional(runtimeNow))]);
  const isPreview = host.live && settings.assume[kind] !== undefined;
  return (fault) => {
    const fix = fixOf(fault);
    const file = fix.steps ? undefined : fault.evidence?.find(Boolean)?.path;
    const problem = { ...fault, fix: { file, ...fix } };
    if (isPreview || fault.stops !== 'kubelet' || now?.answer?.outcome !== 'serves') return problem;
    return {
      ...problem,
      message: `${fault.message} The runtime still answers, with the settings that it started with: this strikes at its next restart.`,
    };
  };
};
