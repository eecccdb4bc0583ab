import { Broken, NotApplicable } from '../../model/errors.ts';
import type { Version } from '../../model/version.ts';
import type { Fact } from '../fact.ts';
import { layout, MODELLED_LAYOUTS } from '../installer/layout.ts';
import { kubeletUnit } from '../launch/kubelet-unit.ts';
import { type Launch, visibleLaunchOf, whole } from '../launch/launch.ts';
import { requirePivot } from '../okd/require-pivot.ts';
import { versionOf } from '../programs/version.ts';
import { unitNamed } from '../systemd/unit.ts';

export { kubeletUnit };

/** How the kubelet is run, if that is a way which the agent does not model. */
export const unmodelledKubelet: Fact<string | undefined> = async ({ get }) => {
  const name = await get(layout);
  if (name === 'none' || MODELLED_LAYOUTS.includes(name)) return undefined;
  const way = name === 'container' ? 'the kubelet runs in a container' : `${name} runs its own kubelet`;
  return `${way}, which the agent does not model`;
};

/** Known when this host has a kubelet for the agent to judge. */
export const kubeletInstalled: Fact<true> = async ({ get }) => {
  if ((await get(layout)) === 'none') throw new NotApplicable('no kubelet is installed');
  const unmodelled = await get(unmodelledKubelet);
  if (unmodelled) throw new NotApplicable(unmodelled);
  return true as const;
};

export const kubeletLaunch: Fact<Launch> = async ({ get }) => whole(await get(visibleKubeletLaunch));

export const visibleKubeletLaunch: Fact<Launch> = async ({ get }) => {
  await get(kubeletInstalled);
  await get(requirePivot);
  const { name, state } = await get(unitNamed(await get(kubeletUnit)));
  if (state === 'missing') throw new Broken('units', `${name} is missing`);
  return get(visibleLaunchOf(name));
};

export const kubeletVersion: Fact<Version> = async (context) =>
  versionOf(context, 'kubelet', (await context.get(visibleKubeletLaunch)).program);
