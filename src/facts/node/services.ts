import { type Fact, optional } from '../fact.ts';
import { kubeletInstalled, kubeletUnit } from '../kubelet/launch.ts';
import { runtimeUnits } from '../runtime/selection.ts';

/** The kubelet's service, and those of the runtime that it will talk to. */
export const nodeServices: Fact<string[]> = async ({ get }) => {
  await get(kubeletInstalled);
  return [await get(kubeletUnit), ...((await get(optional(runtimeUnits))) ?? [])];
};
