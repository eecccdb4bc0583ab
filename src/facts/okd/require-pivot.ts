import { Broken } from '../../model/errors.ts';
import { type Fact, optional } from '../fact.ts';
import { startupOf } from '../launch/startup.ts';
import { layout } from '../node/layout.ts';

/** Broken while the kubelet is missing because the host has not pivoted into the release's OS image. */
export const requirePivot: Fact<void> = async ({ get }) => {
  if ((await get(layout)) !== 'okd') return;
  const ending = (await get(optional(startupOf('kubelet.service'))))?.ending;
  if (ending?.daemon?.fault?.kind === 'missing') throw new Broken('release-pivot', 'the kubelet has not arrived');
};
