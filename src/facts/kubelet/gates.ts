import type { Sourced } from '../../model/evidence.ts';
import { GATES, type GateSpec } from './tables/gates.ts';
import { existsIn, NEWEST_RELEASE } from './tables/releases.ts';
import type { Entries } from './values.ts';

export function gateDefault({ flips = [] }: GateSpec, minor: number): boolean {
  return flips.filter((release) => release <= minor).length % 2 === 1;
}

export function isLocked({ locked }: GateSpec, minor: number): boolean {
  return locked !== undefined && locked <= minor;
}

/**
 * Whether the feature is on. A gate that was locked and then removed keeps its last value. Undefined where the tables
 * cannot tell: for an unknown or newer release, under AllAlpha or AllBeta, and where OpenShift may have another default.
 */
export function gateState(
  name: string,
  set: Entries<boolean>,
  minor: number | undefined,
  openshift: boolean,
): Sourced<boolean> | undefined {
  const spec = GATES.get(name);
  if (!spec || minor === undefined) return set.get(name);
  if (minor < (spec.since ?? 0)) return { value: false };
  if (isLocked(spec, minor) || !existsIn(spec, minor)) return { value: gateDefault(spec, minor) };
  const isUncertain = minor > NEWEST_RELEASE || set.has('AllAlpha') || set.has('AllBeta');
  const value = gateDefault(spec, minor);
  return set.get(name) ?? (isUncertain || (openshift && !value) ? undefined : { value });
}
