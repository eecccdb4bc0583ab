import { type RuntimeAnswer, runtimeApi } from '../../host/probes/runtime-api.ts';
import { Broken, NotApplicable } from '../../model/errors.ts';
import type { Version } from '../../model/version.ts';
import { type Fact, optional } from '../fact.ts';
import { KUBELET_UNIT, kubeletVersion } from '../kubelet/launch.ts';
import { programReviews } from '../node/programs.ts';
import { type UnitState, unitState } from '../systemd/state.ts';
import { configReview } from './config-review.ts';
import { daemonLaunch } from './daemon.ts';
import { endpointReview } from './endpoint.ts';
import type { Fault } from './fault.ts';
import { registryReview } from './registries/review.ts';
import { type Runtime, runtime } from './selection.ts';
import { startsWithKubelet } from './starters.ts';
import { versionReview } from './versions.ts';

const ANSWER_MS = 5000;

export interface RuntimeNow extends Runtime {
  /** Absent where systemd is not running. */
  state?: UnitState;
  /** Absent when it is not running. */
  answer?: RuntimeAnswer;
}

export const runtimeNow: Fact<RuntimeNow> = async ({ host, get }) => {
  const chosen = await get(runtime);
  if (!host.live) throw new NotApplicable('needs a running host');
  const state = await get(optional(unitState(chosen.unit)));
  // Connecting to a socket that systemd holds would start the service.
  const isUp = state
    ? state.active === 'active'
    : !chosen.listener?.activator && host.stat(chosen.socket).type === 'socket';
  const protocol = chosen.kind === 'docker' ? 'docker' : 'cri';
  const answer = isUp
    ? await host.probe(runtimeApi, { socket: chosen.socket, protocol, timeoutMs: ANSWER_MS })
    : undefined;
  return { ...chosen, state, answer };
};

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
  await get(daemonLaunch(kind));
  const reviews = {
    'runtime-config': configReview,
    'runtime-version': versionReview,
    registries: registryReview,
    'runtime-endpoint': endpointReview,
  };
  for (const [owner, review] of Object.entries<Fact<{ faults: Fault[] }>>(reviews)) {
    const cause = (await get(optional(review)))?.faults.find(({ stops }) => stops && stops !== 'pods');
    if (cause) throw new Broken(owner, cause.summary);
  }
  const missing = (await get(optional(programReviews)))?.find(
    ({ value }) => value?.program.fault && value.effect === 'kubelet' && value.neededBy !== KUBELET_UNIT,
  );
  if (missing) throw new Broken('binaries', `${missing.value?.program.name} cannot run`);
  const activator = listener?.activator && (await get(optional(unitState(listener.activator))));
  const startsOnDemand =
    (activator && activator.active === 'active') ||
    (await get(startsWithKubelet(listener?.activator ?? unit))) ||
    (await get(startsWithKubelet(unit)));
  return { ...now, startsOnDemand, kubelet: await get(optional(kubeletVersion)) };
};
