import { type Fact, optional } from '../fact.ts';
import { kubeletUnit, kubeletVersion, visibleKubeletLaunch } from '../kubelet/launch.ts';
import { RUNTIMES } from '../runtime/index.ts';
import { unitState } from '../systemd/state.ts';
import { enabledUnits } from '../systemd/unit.ts';

/**
 * The facts that run programs, asked for together. Left to the checks they would run one after another, since it takes
 * the kubelet's version to know its runtime. Those that are enabled are the likely ones.
 */
export const headStart: Fact<unknown> = async ({ get }) => {
  // Once its program is known the kubelet, which is by far the slowest to answer, is the first to start.
  await get(visibleKubeletLaunch);
  const runtimes = Object.values(RUNTIMES).map(
    ({ installedUnit, version }): Fact<unknown> =>
      async () =>
        (await get(enabledUnits)).has((await get(installedUnit)) ?? '') && get(version),
  );
  return Promise.all(
    [kubeletVersion, ...runtimes, unitState(await get(kubeletUnit))].map((fact) => get(optional(fact))),
  );
};
