import { readdirSync, rmSync } from 'node:fs';
import { isOursToRemove } from './trial-uid.ts';

const [PARENT, PREFIX] = ['/run', 'kubelet-'];

/**
 * The runtime makes it. A container must have a log path: a kubelet that collects one deletes all that matches the path
 * and a `*`, which for an empty path is whatever it can unlink in `/`, starting with the link /bin.
 */
export function logDirectory(uid: string): string {
  return `${PARENT}/${PREFIX}${uid}`;
}

export function removeTrialLogs(): void {
  const uids = readdirSync(PARENT).flatMap((name) => (name.startsWith(PREFIX) ? name.slice(PREFIX.length) : []));
  for (const uid of uids.filter(isOursToRemove)) rmSync(logDirectory(uid), { recursive: true, force: true });
}
