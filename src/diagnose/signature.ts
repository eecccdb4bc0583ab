import type { CauseId } from '../model/causes/index.ts';
import type { Effect } from '../model/finding.ts';

/** The parts of a node, each of which needs the ones before it. */
export const LAYERS = ['os', 'host', 'runtime', 'kubelet', 'pods', 'bootstrap', 'cluster'] as const;
export type Layer = (typeof LAYERS)[number];

/** What a line can show to be working. */
export type Sign =
  | 'ignition'
  | 'pivoting'
  | 'pulled'
  | 'image'
  | 'runtime'
  | 'cri'
  /** systemd has run the kubelet's program. */
  | 'program'
  | 'kubelet'
  /** The kubelet is past the container manager, which starts after "Started kubelet". */
  | 'settled'
  | 'pods'
  | 'api'
  | 'network'
  /** Disk pressure has ended. */
  | 'space'
  /** The kubelet's runtime is not Docker. */
  | 'no-docker'
  | 'bootkube';

export interface Wording {
  /** The line holds one of these. Letter case and backslashes do not count. */
  says: readonly string[];
  /** It also matches this, without its backslashes. A capture replaces `%s` in a fault's summary. */
  also?: RegExp;
  unless?: RegExp;
}

export interface Fault extends Wording {
  kind: 'fault';
  layer: Layer;
  cause: CauseId;
  /** Where the line says more than the cause's own summary. */
  summary?: string;
  effect: Effect;
  /** A later line that shows one of these shows that the fault is over. */
  curedBy: readonly Sign[];
  /** While a failure in one of these layers stands, this is only its echo. */
  echoOf?: readonly Layer[];
  /** It says that something failed and not why, so any other fault of its layer comes first. */
  vague?: boolean;
  /** It matches only with a reason from the table of image errors, which then gives the cause. */
  withImageError?: boolean;
  /** What follows the image error's fix. */
  next?: string;
  /** It is logged again and again while it lasts, and its end is not logged. */
  recurs?: boolean;
  /** It is a warning until it has this many lines and has lasted this long. */
  failsFrom?: { lines?: number; minutes?: number };
  warns?: boolean;
  /** It is expected while the pivot runs. */
  awaitsPivot?: boolean;
}

export interface Milestone extends Wording {
  kind: 'milestone';
  shows: readonly Sign[];
  /** What a log with no fault is summed up as. Absent if the line is too little to call a node healthy. */
  summary?: string;
  next?: string;
}

export interface Remark extends Wording {
  /** `restart` begins a daemon's next run. `error` is one that no other signature knows. */
  kind: 'harmless' | 'echo' | 'restart' | 'error';
}

export type Signature = Fault | Milestone | Remark;

type Shared = Pick<Fault, 'layer' | 'effect' | 'curedBy'> & Partial<Fault>;
type Row = Wording & Pick<Fault, 'cause'> & Partial<Fault>;

export function faults(shared: Shared, rows: readonly Row[]): Fault[] {
  return rows.map((row) => ({ kind: 'fault', ...shared, ...row }));
}

export function remarks(kind: Remark['kind'], rows: readonly Wording[]): Remark[] {
  return rows.map((row) => ({ kind, ...row }));
}
