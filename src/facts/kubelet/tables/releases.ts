import { type Version, type VersionRange, within } from '../../../model/version.ts';

/** In the tables, `before` with the oldest release stands for "removed then or earlier". */
export const OLDEST_RELEASE = '1.15';
export const NEWEST_RELEASE = '1.37';
export const NO_RELEASE: VersionRange = { before: '0' };

export function isNewerThanTables(version: Version | undefined): boolean {
  return version !== undefined && version.minor > Number(NEWEST_RELEASE.split('.')[1]);
}

/** With the release unknown, only what every release has is certain. */
export function certainIn(range: VersionRange, version: Version | undefined): boolean {
  return version ? within(version, range) : range.since === undefined && range.before === undefined;
}

export function possibleIn(range: VersionRange, version: Version | undefined): boolean {
  return !version || within(version, range);
}

/** A map, because names from a host's files such as `constructor` must not match anything. */
export function table<T>(rows: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(Object.entries(rows));
}

/** The first release of each behaviour that no other table has a row for. */
export const SINCE = {
  /** Until then a forbidden node label was only logged. */
  refusesLabelNamespaces: '1.16',
  refusesLabelSyntax: '1.25',
  /** --config-dir no longer needs KUBELET_CONFIG_DROPIN_DIR_ALPHA. */
  configDirIsBeta: '1.30',
  /** A drop-in must have the exact header, and a zero in it means the default. Until then any `kind` would do. */
  strictDropIns: '1.32',
  /** The gates of the config file are tried before flags can override them. */
  triesFileGatesAlone: '1.32',
  /** logging.flushFrequency also takes text such as 5s. */
  flushFrequencyAsText: '1.28',
  /** OpenShift may leave a newly locked gate open, as a node gets the new kubelet before the new config. */
  openShiftUnlocksGates: '1.28',
  /** A credential provider must be executable. Until then it only had to exist. */
  seeksProviderProgram: '1.30',
  /** An account named kubelet gives the ids for pods' user namespaces. */
  readsSubordinateIds: '1.30',
  /** Without getsubids it takes the default ids. Until then it exits. */
  doesWithoutGetsubids: '1.38',
  /** The managers may write their checkpoints in formats whose checksum the agent cannot work out. */
  newCheckpointFormats: '1.36',
} as const;
