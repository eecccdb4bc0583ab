import { type Fact, optional } from '../../facts/fact.ts';
import { kubeletUnit, kubeletVersion } from '../../facts/kubelet/launch.ts';
import { RUNTIMES } from '../../facts/runtime/index.ts';
import { type RuntimeNow, runtimeNow } from '../../facts/runtime/now.ts';
import { startsWithKubelet } from '../../facts/runtime/starters.ts';
import { unitState } from '../../facts/systemd/state.ts';
import { Broken } from '../../model/errors.ts';
import { type Problem, summaryOf } from '../../model/problem.ts';
import type { Version } from '../../model/version.ts';
import { programReviews } from '../binaries/reviews.ts';
import { endpointReview } from '../runtime/endpoint.ts';
import { configReview, registryReview } from '../runtime/index.ts';
import { versionReview } from '../runtime/versions.ts';

export interface RuntimeHealth extends RuntimeNow {
  /** Starting the kubelet, or its first call, starts the runtime. */
  startsOnDemand: boolean;
  kubelet?: Version;
}

/** Broken where the runtime is unwell for a cause that another check reports. */
export const runtimeHealth: Fact<RuntimeHealth> = async ({ get }) => {
  const now = await get(runtimeNow);
  const { answer, kind, unit, listener } = now;
  if (answer?.outcome === 'serves' && answer.api !== 'v1alpha2') return { ...now, startsOnDemand: false };
  await get(RUNTIMES[kind].launch);
  const reviews = {
    'runtime-config': configReview,
    'runtime-version': versionReview,
    registries: registryReview,
    'runtime-endpoint': endpointReview,
  };
  for (const [owner, review] of Object.entries<Fact<{ faults: Problem[] }>>(reviews)) {
    const cause = (await get(optional(review)))?.faults.find(({ stops }) => stops === 'kubelet');
    if (cause) throw new Broken(owner, summaryOf(cause));
  }
  const kubelet = await get(kubeletUnit);
  const missing = (await get(optional(programReviews)))?.find(
    ({ value }) => value?.program.fault && value.effect === 'kubelet' && value.neededBy !== kubelet,
  );
  if (missing) throw new Broken('binaries', `${missing.value?.program.name} cannot run`);
  const activator = listener?.activator && (await get(optional(unitState(listener.activator))));
  const startsOnDemand =
    (activator && activator.active === 'active') ||
    (await get(startsWithKubelet(listener?.activator ?? unit))) ||
    (await get(startsWithKubelet(unit)));
  return { ...now, startsOnDemand, kubelet: await get(optional(kubeletVersion)) };
};
