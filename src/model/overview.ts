import type { Sourced } from './evidence.ts';
import type { HostIdentity } from './report.ts';

/** What one daemon will really use. */
export interface ServiceOverview {
  unit: string;
  /** The unit file and its drop-ins, in order. */
  files: string[];
  program?: string;
  version?: string;
  args: Sourced<string>[];
  path?: Sourced<string[]>;
  settings: Record<string, Sourced<unknown>>;
  /** Why a part of this is missing. */
  gaps: string[];
}

/** The output of the `facts` command. */
export interface NodeOverview {
  formatVersion: 1;
  host: HostIdentity;
  kubelet: ServiceOverview;
  runtime?: ServiceOverview;
}
