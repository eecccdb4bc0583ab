/** The programs whose version `--assume` can give. */
export const VERSIONED_PROGRAMS = ['kubelet', 'containerd', 'crio', 'docker', 'cri-dockerd', 'runc', 'crun'] as const;
export type VersionedProgram = (typeof VERSIONED_PROGRAMS)[number];

export interface Version {
  major: number;
  minor: number;
  patch: number;
  /** The 92 of `1.0.0-rc92`. Comparisons leave it out. */
  candidate?: number;
  /** As in `1.29.4` or `1.0.0-rc92`. */
  text: string;
}

/** Finds the first version number in what a program printed or a user typed. */
export function parseVersion(text: string): Version | undefined {
  const match = /(?<![\d.])(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?/.exec(text);
  if (!match) return undefined;
  const version = { major: Number(match[1]), minor: Number(match[2]), patch: Number(match[3] ?? 0), text: match[0] };
  // rpm puts its own release number in between: 1.0.0-69.rc10.el7.
  const candidate = /^[-~](?:\d+\.)?rc\.?(\d{1,4})/.exec(text.slice(match.index + match[0].length))?.[1];
  return candidate ? { ...version, candidate: Number(candidate), text: `${version.text}-rc${candidate}` } : version;
}

/** `atLeast(version, '1.24')` */
export function atLeast({ major, minor, patch }: Version, floor: string): boolean {
  const [floorMajor = 0, floorMinor = 0, floorPatch = 0] = floor.split('.').map(Number);
  return (major - floorMajor || minor - floorMinor || patch - floorPatch) >= 0;
}

/** A row of a table that holds from `since`, and up to but not including `before`. */
export interface VersionRange {
  since?: string;
  before?: string;
}

export function within(version: Version, { since, before }: VersionRange): boolean {
  return (since === undefined || atLeast(version, since)) && (before === undefined || !atLeast(version, before));
}
