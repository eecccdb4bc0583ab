import type { Evidence, Sourced } from '../../model/evidence.ts';
import type { LastingFixes } from '../node/installer.ts';

export type Driver = 'systemd' | 'cgroupfs';

/** A runtime's side of the cgroup driver. */
export interface RuntimeDriver extends Sourced<Driver> {
  /** Where the value comes from, in a few words. */
  origin: string;
  /** What it answers a kubelet that asks. Undefined if this release cannot answer. */
  reported?: Driver;
  /** The line that keeps it from using cgroups at all. */
  cgroupsOff?: Evidence;
  remedy(driver: Driver): DriverRemedy;
}

export interface DriverRemedy {
  /** The file to edit. */
  path: string;
  fix: string;
  commands?: string[];
  lasting: LastingFixes;
  /** Why a line that seems to choose that driver does not. */
  note?: string;
  evidence?: (Evidence | undefined)[];
}
