import type { Sourced } from '../../model/evidence.ts';
import { atLeast, type Version, within } from '../../model/version.ts';
import { GATES, type GateSpec } from './tables/gates.ts';
import { isNewerThanTables } from './tables/releases.ts';
import type { Entries } from './values.ts';

export function gateDefault({ flips = [] }: GateSpec, version: Version): boolean {
  return flips.filter((release) => atLeast(version, release)).length % 2 === 1;
}

export function isLocked({ locked }: GateSpec, version: Version): boolean {
  return locked !== undefined && atLeast(version, locked);
}

/**
 * Whether the feature is on. A gate that was locked and then removed keeps its last value. Undefined where the tables
 * cannot tell: for an unknown or newer release, under AllAlpha or AllBeta, and where OpenShift may have another default.
 */
export function gateState(
  name: string,
  set: Entries<boolean>,
  version: Version | undefined,
  openshift: boolean,
): Sourced<boolean> | undefined {
  const spec = GATES.get(name);
  if (!spec || version === undefined) return set.get(name);
  if (!within(version, { since: spec.since })) return { value: false };
  if (isLocked(spec, version) || !within(version, spec)) return { value: gateDefault(spec, version) };
  const isUncertain = isNewerThanTables(version) || set.has('AllAlpha') || set.has('AllBeta');
  const value = gateDefault(spec, version);
  return set.get(name) ?? (isUncertain || (openshift && !value) ? undefined : { value });
}
