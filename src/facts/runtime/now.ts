import { type RuntimeAnswer, runtimeApi } from '../../host/probes/runtime-api.ts';
import { NotApplicable } from '../../model/errors.ts';
import { type Fact, optional } from '../fact.ts';
import { type UnitState, unitState } from '../systemd/state.ts';
import { RUNTIMES } from './index.ts';
import { type ChosenRuntime, runtime } from './selection.ts';

const ANSWER_MS = 5000;

export interface RuntimeNow extends ChosenRuntime {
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
  const { protocol } = RUNTIMES[chosen.kind];
  const answer = isUp
    ? await host.probe(runtimeApi, { socket: chosen.socket, protocol, timeoutMs: ANSWER_MS })
    : undefined;
  return { ...chosen, state, answer };
};
