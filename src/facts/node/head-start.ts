import { type Fact, optional } from '../fact.ts';
import { KUBELET_UNIT, kubeletVersion, visibleKubeletLaunch } from '../kubelet/launch.ts';
import { daemonVersion, installedUnit, RUNTIMES, type RuntimeKind } from '../runtime/daemon.ts';
import { unitState } from '../systemd/state.ts';
import { enabledUnits } from '../systemd/unit.ts';

/**
 * The facts that run programs, asked for together. Left to the checks they would run one after another, since it takes
 * the kubelet's version to know its runtime. Those that are enabled are the likely ones.
 */
export const headStart: Fact<unknown> = async ({ get }) => {
  // Once its program is known the kubelet, which is by far the slowest to answer, is the first to start.
  await get(visibleKubeletLaunch);
  const ifEnabled =
    (kind: RuntimeKind): Fact<unknown> =>
    async () =>
      (await get(enabledUnits)).has((await get(installedUnit(kind))) ?? '') && get(daemonVersion(kind));
  const runtimes = (Object.keys(RUNTIMES) as RuntimeKind[]).map(ifEnabled);
  return Promise.all([kubeletVersion, ...runtimes, unitState(KUBELET_UNIT)].map((fact) => get(optional(fact))));
};
