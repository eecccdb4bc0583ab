import { type Fact, optional } from '../fact.ts';
import { KUBELET_UNIT, kubeletInstalled } from '../kubelet/launch.ts';
import { runtimeUnits } from '../runtime/selection.ts';

/** The kubelet's service, and those of the runtime that it will talk to. */
export const nodeServices: Fact<string[]> = async ({ get }) => {
  await get(kubeletInstalled);
  return [KUBELET_UNIT, ...((await get(optional(runtimeUnits))) ?? [])];
};
