// The binary holds a whole Node and runs as root, so a release needs a Node that still gets security fixes.

/** The last day of each major, from `end` in https://github.com/nodejs/Release/blob/main/schedule.json. */
const END_OF_LIFE: Readonly<Record<number, string>> = {
  20: '2026-04-30',
  21: '2024-06-01',
  22: '2027-04-30',
  23: '2025-06-01',
  24: '2028-04-30',
  25: '2026-06-01',
  26: '2029-04-30',
  27: '2030-04-30',
};

/** Throws unless Node `version` is known to get security fixes at `now`. */
export function requireMaintained(version: string, now: Date): void {
  const major = Number.parseInt(version, 10);
  const end = END_OF_LIFE[major];
  if (end && now.toISOString().slice(0, 10) <= end) return;
  const reason = end
    ? `Node ${version} reached its end of life on ${end}, and gets no security fixes`
    : `Node ${major} has no end-of-life date in scripts/release/end-of-life.ts`;
  throw new Error(`${reason}. Name a maintained Node with --node, or release on this one with --allow-end-of-life.`);
}
