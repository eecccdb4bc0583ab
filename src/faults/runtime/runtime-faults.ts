import type { Fact, Gap } from '../../facts/fact.ts';
import type { Driver } from '../../facts/runtime/runtime.ts';
import type { CauseId } from '../../model/causes/index.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Effect } from '../../model/finding.ts';
import type { Fix } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import type { Releases } from '../../model/version.ts';
import type { NeededProgram } from '../programs/needed.ts';

export interface ConfigReview {
  faults: Problem[];
  /** Faults that would stop only some releases, where the version is not known. */
  undecided?: Problem[];
}

export interface RegistryFiles {
  files: string[];
  faults: Problem[];
  gaps?: Gap[];
}

/** How to give a runtime another cgroup driver. */
export interface DriverChange {
  fix: Fix;
  /** Why a line that seems to choose that driver does not. */
  note?: string;
  evidence?: (Evidence | undefined)[];
}

export interface DriverReview {
  /** Where the runtime's driver comes from, in a few words. */
  origin: string;
  change(driver: Driver): DriverChange;
}

/** Releases of a runtime that do not work with some kubelets, or on cgroup v2. */
export interface Mismatch {
  cause: CauseId;
  runtime: Releases;
  kubelet?: Releases;
  cgroupVersion?: 2;
  stops?: Effect;
  /** Completes "containerd 1.5.9 ...". */
  reason: string;
  fix(title: string): Fix;
}

/** What can be wrong with one kind of `Runtime`, check by check. */
export interface RuntimeFaults {
  config: Fact<ConfigReview>;
  registries: Fact<RegistryFiles>;
  /** What it runs, beyond the programs in its units. */
  programs: Fact<NeededProgram[]>;
  /** Why it will not serve the socket that it is set to. */
  endpoint?: Fact<Problem[]>;
  mismatches: readonly Mismatch[];
  /** Faults of version that no row of `mismatches` can say. */
  versionFaults?: Fact<Problem[]>;
  driver: Fact<DriverReview>;
  /** What comes of a kubelet on `driver`, which is not the runtime's. It `namesParents` if it gives each pod a cgroup. */
  underOtherDriver(
    driver: Driver,
    cgroupVersion: 1 | 2 | undefined,
    namesParents: boolean,
  ): { consequence: string; stops?: Effect };
  /** Its restart stops all containers, so it is the kubelet's driver that had better change. */
  keepsItsDriver?: boolean;
}
