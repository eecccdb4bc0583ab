import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { posix } from 'node:path';
import { runProgram } from '../../run-program.ts';
import type { CgroupDriver } from './runtime-settings.ts';
import { isOursToRemove } from './trial-uid.ts';

const MOUNT = '/sys/fs/cgroup';
const BEST_EFFORT = ['kubepods', 'besteffort'];

/** The kubelet's name for a cgroup. With systemd each level is a slice, and repeats the levels above it. */
function cgroupPath(driver: CgroupDriver, levels: readonly string[]): string {
  if (driver === 'cgroupfs') return posix.join('/', ...levels);
  const escaped = levels.map((level) => level.replaceAll('-', '_'));
  return posix.join('/', ...escaped.map((_, index) => `${escaped.slice(0, index + 1).join('-')}.slice`));
}

/**
 * What the kubelet gives a pod that asks for no resources. `root` is the levels of its cgroupRoot. A running kubelet
 * kills what is in the cgroup of a pod that it does not know, which would look like a refusal. It passes over a name
 * with a second "pod".
 */
export function podCgroup(driver: CgroupDriver, root: readonly string[], uid: string, kubeletRuns = false): string {
  return cgroupPath(driver, [...root, ...BEST_EFFORT, `pod${uid}${kubeletRuns ? 'pod' : ''}`]);
}

/** The runtime would make a missing root, which the kubelet insists on finding. */
export function rootExists(driver: CgroupDriver, root: readonly string[]): boolean {
  return root.length === 0 || hierarchies().some((mount) => existsSync(mount + cgroupPath(driver, root)));
}

/** A runtime makes the parents that a pod's cgroup lacks, and leaves them for the kubelet to remove. */
export async function removeTrialCgroups(root: readonly string[], kubeletRuns: boolean, signal: AbortSignal) {
  for (const driver of ['systemd', 'cgroupfs'] as const) {
    const bestEffort = cgroupPath(driver, [...root, ...BEST_EFFORT]);
    const left = hierarchies().flatMap((mount) => madeByTrials(mount + bestEffort, kubeletRuns));
    if (driver === 'systemd' && left.length > 0) {
      const slices = [...new Set(left.map((path) => posix.basename(path)))];
      await runProgram({ program: 'systemctl', args: ['stop', '--', ...slices] }, signal).catch(() => undefined);
    }
    for (const path of left) removeIfUnused(path);
  }
}

/** From the bottom up. A kubelet makes `burstable` before `besteffort`, so a tree without it is not a kubelet's. */
function madeByTrials(bestEffort: string, kubeletRuns: boolean): string[] {
  const pods = childrenOf(bestEffort);
  const ours = pods.filter((path) => isOursToRemove(posix.basename(path)) && childrenOf(path).length === 0);
  const kubepods = posix.dirname(bestEffort);
  const isAllOurs = !kubeletRuns && ours.length > 0 && ours.length === pods.length && childrenOf(kubepods).length === 1;
  return isAllOurs ? [...ours, bestEffort, kubepods] : ours;
}

function hierarchies(): string[] {
  return existsSync(`${MOUNT}/cgroup.controllers`) ? [MOUNT] : childrenOf(MOUNT);
}

function childrenOf(directory: string): string[] {
  try {
    const entries = readdirSync(directory, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => `${directory}/${name}`);
  } catch {
    return [];
  }
}

function removeIfUnused(cgroup: string): void {
  try {
    rmdirSync(cgroup);
  } catch {
    // It is gone already, or the kernel keeps it because it is in use.
  }
}
