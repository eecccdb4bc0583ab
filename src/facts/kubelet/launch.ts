import { Broken, NotApplicable } from '../../model/errors.ts';
import type { Version } from '../../model/version.ts';
import type { Fact } from '../fact.ts';
import { layout, MODELLED_LAYOUTS } from '../installer/layout.ts';
import { type Launch, visibleLaunchOf, whole } from '../launch/launch.ts';
import { requirePivot } from '../okd/require-pivot.ts';
import { versionOf } from '../programs/version.ts';
import { unitNamed } from '../systemd/unit.ts';

export const KUBELET_UNIT = 'kubelet.service';

/** Known when this host has a kubelet for the agent to judge. */
export const kubeletInstalled: Fact<true> = async ({ get }) => {
  const name = await get(layout);
  if (name === 'none') throw new NotApplicable('no kubelet is installed');
  if (!MODELLED_LAYOUTS.includes(name))
    throw new NotApplicable(`${name} runs its own kubelet, which the agent does not model`);
  return true as const;
};

export const kubeletLaunch: Fact<Launch> = async ({ get }) => whole(await get(visibleKubeletLaunch));

export const visibleKubeletLaunch: Fact<Launch> = async ({ get }) => {
  await get(kubeletInstalled);
  await get(requirePivot);
  if ((await get(unitNamed(KUBELET_UNIT))).state === 'missing') throw new Broken('units', `${KUBELET_UNIT} is missing`);
  return get(visibleLaunchOf(KUBELET_UNIT));
};

export const kubeletVersion: Fact<Version> = async (context) =>
  versionOf(context, 'kubelet', (await context.get(visibleKubeletLaunch)).program);
