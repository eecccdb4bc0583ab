/** The tables name a release by its minor number: 24 is Kubernetes 1.24. */
export const OLDEST_RELEASE = 15;
export const NEWEST_RELEASE = 37;

export interface Lifetime {
  /** The first release that has it; absent if the oldest one does. */
  since?: number;
  /** The first release that no longer has it. The oldest release stands for "then or earlier". */
  removed?: number;
}

export function existsIn(entry: Lifetime, minor: number): boolean {
  return minor >= (entry.since ?? 0) && minor < (entry.removed ?? Number.POSITIVE_INFINITY);
}

/** With the release unknown, only what every release has is certain. */
export function certainIn(entry: Lifetime, minor: number | undefined): boolean {
  return minor === undefined ? entry.since === undefined && entry.removed === undefined : existsIn(entry, minor);
}

export function possibleIn(entry: Lifetime, minor: number | undefined): boolean {
  return minor === undefined || existsIn(entry, minor);
}

/** A map, because names from a host's files such as `constructor` must not match anything. */
export function table<T>(rows: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(Object.entries(rows));
}

/** The first release of each behaviour that no other table has a row for. */
export const SINCE = {
  /** Until then a forbidden node label was only logged. */
  refusesLabelNamespaces: 16,
  refusesLabelSyntax: 25,
  /** --config-dir no longer needs KUBELET_CONFIG_DROPIN_DIR_ALPHA. */
  configDirIsBeta: 30,
  /** A drop-in must have the exact header, and a zero in it means the default. Until then any `kind` would do. */
  strictDropIns: 32,
  /** The gates of the config file are tried before flags can override them. */
  triesFileGatesAlone: 32,
  /** logging.flushFrequency also takes text such as 5s. */
  flushFrequencyAsText: 28,
  /** The managers may write their checkpoints in formats whose checksum the agent cannot work out. */
  newCheckpointFormats: 36,
} as const;
