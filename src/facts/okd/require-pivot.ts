import { Broken } from '../../model/errors.ts';
import { type Fact, optional } from '../fact.ts';
import { pivot } from './pivot.ts';

/** Broken while the kubelet is missing because the host has not pivoted into the release's OS image. */
export const requirePivot: Fact<void> = async ({ get }) => {
  const found = await get(optional(pivot));
  if (!found || found.kubelet.present || found.state === 'done' || found.state === 'not-needed') return;
  throw new Broken('release-pivot', 'the kubelet has not arrived');
};
