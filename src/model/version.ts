/** The programs whose version `--assume` can give. */
export const VERSIONED_PROGRAMS = ['kubelet', 'containerd', 'crio', 'docker', 'cri-dockerd', 'runc', 'crun'] as const;
export type VersionedProgram = (typeof VERSIONED_PROGRAMS)[number];

export type Versions = Partial<Record<VersionedProgram, Version>>;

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

/** How every table says which releases a row is for. Several ranges, where a change was backported. */
export type Releases = VersionRange | VersionRange[];

export function within(version: Version, releases: Releases): boolean {
  return [releases]
    .flat()
    .some(({ since, before }) => (!since || atLeast(version, since)) && (!before || !atLeast(version, before)));
}

/** Looks up a table of how releases differ. The answer is undefined where the version is not known. */
export function traitsIn<Trait extends string>(
  table: Record<Trait, Releases>,
): (program: { version?: Version }, trait: Trait) => boolean | undefined {
  return ({ version }, trait) => version && within(version, table[trait]);
}
