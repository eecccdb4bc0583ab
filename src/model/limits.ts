const MIB = 1024 * 1024;

/** Each is far above real use. docs/limits.md states them, and a test keeps it in step. */
export const LIMITS = {
  fileBytes: 4 * MIB,
  /** /proc/net/tcp takes 150 bytes a socket, and /proc/mounts up to a few thousand a container. */
  kernelFileBytes: 128 * MIB,
  /** YAML costs about a hundred times more to parse than the other formats. */
  yamlBytes: MIB / 2,
  nesting: 64,
  yamlAliases: 100,
  links: 40,
  imports: 1000,
  wrapperDepth: 8,
  wrapperScripts: 50,
  /** Parsing takes some hundred times the memory. */
  wrapperBytes: MIB / 4,
  wrapperSteps: 10_000,
  wrapperValueLength: 65_536,
  staticPods: 100,
  /** Of a crashed pod's log, only the end is read. */
  podLogBytes: MIB / 16,
  /** All that is read and expanded for one unit, in characters. It bounds both memory and time. */
  wrapperWork: 4 * MIB,
  allWrapperWork: 24 * MIB,
  programOutputBytes: MIB,
  /** Some daemons print their whole usage, or every goroutine, after the line that matters. */
  journalLines: 2000,
  pluginOutputBytes: MIB / 16,
  joinCommandBytes: MIB / 16,
  snapshotBytes: 64 * MIB,
  /** Replays in search of the words that a snapshot must show. */
  snapshotTrials: 1000,
  programMs: 5000,
  mountMs: 2000,
  /** A JavaScript plugin blocks every other check while it is busy. */
  pluginStepMs: 1000,
} as const;

export function sizeText(bytes: number): string {
  const units = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}
