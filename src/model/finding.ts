import type { Evidence } from './evidence.ts';
import type { Safety } from './fix.ts';

/** From worst to mildest. */
export const STATUSES = ['fail', 'warn', 'unknown', 'pass', 'skip'] as const;
export type Status = (typeof STATUSES)[number];

/** What a failure stops: the kubelet itself, its pods, or its way into the cluster. */
export const EFFECTS = ['kubelet', 'pods', 'cluster'] as const;
export type Effect = (typeof EFFECTS)[number];

/** Who says so: the model of the host's files, a real program, or both. */
export const BASES = ['predicted', 'seen', 'both'] as const;
export type Basis = (typeof BASES)[number];

export interface Finding {
  status: Status;
  /** A stable id from the catalogue of causes. Hosts and logs with one cause share it. */
  cause?: string;
  /** The cause in a few lower-case words. Hosts with the same cause share it, so a fleet is grouped by it. */
  summary: string;
  /** Whole sentences: what will happen, and why. */
  message: string;
  effect?: Effect;
  /** On failures and warnings. */
  basis?: Basis;
  evidence: Evidence[];
  observed?: string;
  expected?: string;
  fix?: string;
  /** Other ways to fix it. */
  alternatives?: string[];
  /** How to make the change outlast the installer. */
  permanent?: string;
  /** Shell commands that carry out the fix on this host, as root. Those of one report are right together. */
  commands?: string[];
  safety?: Safety;
  /** What the commands do to pods, or what must be decided before them. */
  caution?: string;
  /** In place of `commands`, where `safety` is `manual`. */
  manualCommands?: string[];
  /** From `diagnose`: how many lines of the log show it. */
  count?: number;
  /** It may come right by itself, so `--wait` tries again. */
  transient?: boolean;
  /** Why this failure must not hold the kubelet, whatever its effect. */
  neverHolds?: string;
  /** In a what-if: the upgrade brings it on, or would, and the installer fixes it on the way. */
  atUpgrade?: 'new' | 'set-aside';
}

/** Evidence may hold gaps, since a default value has no source. */
export type Details = Partial<Omit<Finding, 'status' | 'evidence'>> & { evidence?: readonly (Evidence | undefined)[] };

export function finding(status: Status, summary: string, { evidence = [], message, ...details }: Details): Finding {
  const places = new Map(evidence.flatMap((one) => (one ? [[`${one.path}:${one.line}:${one.text}`, one]] : [])));
  return { status, summary, message: message ?? summary, ...details, evidence: [...places.values()] };
}

/** `observed` says what was seen, as in "the kubelet and containerd both use systemd". */
export function pass(observed: string, details: Details = {}): Finding {
  return finding('pass', observed, details);
}

export function skip(reason: string): Finding {
  return finding('skip', reason, {});
}

export function unknown(reason: string, details: Details = {}): Finding {
  return finding('unknown', reason, details);
}

export function worstFirst(a: { status: Status }, b: { status: Status }): number {
  return STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);
}
