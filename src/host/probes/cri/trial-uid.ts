import { readFileSync } from 'node:fs';

/** Longer than any trial, so that a process id in new hands does not protect what a killed run left. */
const LONGEST_MS = 10 * 60_000;

/** A trial pod's uid names the process that owns it, so that runs side by side leave each other's pods alone. */
export function newTrialUid(): string {
  return `preflight-${process.pid}-${Date.now()}`;
}

/** Whether a sandbox's uid, or a cgroup's name, is that of a trial of this process or of one that has ended. */
export function isOursToRemove(name: string): boolean {
  const [, pid, time] = /(?:^|pod)preflight[-_](\d+)[-_](\d+)(?:pod)?(?:\.slice)?$/.exec(name) ?? [];
  if (pid === undefined) return false;
  return Number(pid) === process.pid || Math.abs(Date.now() - Number(time)) > LONGEST_MS || !isRunning(pid);
}

function isRunning(pid: string): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
