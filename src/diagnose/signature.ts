import type { CauseId } from '../model/causes/index.ts';
import type { Effect } from '../model/finding.ts';

/** The parts of a node, each of which needs the ones before it. */
export const LAYERS = ['os', 'host', 'runtime', 'kubeadm', 'kubelet', 'pods', 'bootstrap', 'cluster'] as const;
export type Layer = (typeof LAYERS)[number];

/** What a line can show to be working. */
export type Sign =
  /** Ignition has its config. A bootstrap host's lines do not show that for a master. */
  | 'ignition'
  | 'pivoting'
  | 'pulled'
  | 'image'
  /** OKD's network units are through. */
  | 'host-network'
  | 'runtime'
  /** The runtime has just started, which the kubelet's lines do not show. */
  | 'runtime-start'
  | 'cri'
  /** systemd has run the kubelet's program. */
  | 'program'
  | 'kubelet'
  /** The kubelet is past the container manager, which starts after "Started kubelet". */
  | 'settled'
  | 'pods'
  | 'api'
  /** kubeadm has found and trusted the cluster. */
  | 'discovered'
  | 'registered'
  /** The API server's pod has been started on this node. */
  | 'plane'
  /** A program of the control plane, in its own log. */
  | 'serving'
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
  /** What follows the cause's fix. */
  next?: string;
  /** It is logged again and again while it lasts, and its end is not logged. */
  recurs?: boolean;
  /** A restart of the API server or the runtime gives the same lines for a moment. */
  outage?: boolean;
  /** The daemon says that it has started before each time, so it stands while it keeps coming back. */
  crash?: boolean;
  /** It is a warning until it has this many lines, has lasted this long, and that other cause stands after it. */
  failsFrom?: { lines?: number; minutes?: number; followedBy?: CauseId };
  /** The programs whose last error is quoted with it. */
  quotes?: RegExp;
  /** Without such an error it is no fault. */
  needsError?: boolean;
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
  /** `restart` begins a daemon's next run. `error` and `output` are lines that no other signature knows. */
  kind: 'harmless' | 'echo' | 'restart' | 'error' | 'output';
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
