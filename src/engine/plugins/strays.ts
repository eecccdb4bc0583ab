import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

const MARK = 'KUBELET_PREFLIGHT_RUN';

/** A child that calls setsid escapes the signal to its group, but keeps its environment. `run` adds the mark to that. */
export async function leavingNoProcess<T>(run: (mark: Record<string, string>) => Promise<T>): Promise<T> {
  const id = randomUUID();
  try {
    return await run({ [MARK]: id });
  } finally {
    killMarked(`${MARK}=${id}`);
  }
}

function killMarked(mark: string): void {
  const since = orNothing(() => startTime('self')) ?? Infinity;
  for (const pid of orNothing(() => readdirSync('/proc'))?.filter(Number) ?? []) {
    orNothing(() => {
      // Reading the environment of a stuck process can hang, so those older than the agent are left out.
      if (startTime(pid) >= since && readFileSync(`/proc/${pid}/environ`).includes(mark))
        process.kill(Number(pid), 'SIGKILL');
    });
  }
}

/** The 22nd field. The second, the name, may hold spaces. */
function startTime(pid: string): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19]);
}

/** A process may end at any moment, or be another user's. */
function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
