import { posix } from 'node:path';
import { type Digest, exists, type Host, ifSeen } from '../../host/host.ts';
import { type FactContext, optional } from '../fact.ts';
import type { Program } from '../programs/finder.ts';
import { unitState } from '../systemd/state.ts';

const STORE_PACKAGE = /^\/(?:nix|gnu)\/store\/[^/]+/;

/**
 * The directory of the real daemon, if `program` may be a compiled wrapper that gives it another PATH. Nix and Guix
 * package daemons so, and leave `.NAME-wrapped` beside a program that they have wrapped.
 */
export function wrappedIn(host: Host, { realPath }: Program): string | undefined {
  if (!realPath) return undefined;
  const { dir, base } = posix.parse(realPath);
  return STORE_PACKAGE.exec(realPath)?.[0] ?? (ifSeen(() => exists(host, `${dir}/.${base}-wrapped`)) ? dir : undefined);
}

/** The rest of a process's environment may be secret. */
const processPath: Digest<number, { program?: string; path?: string }> = {
  id: 'process-path',
  compute: (files, pid) => ({
    program: ifSeen(() => files.readLink(`/proc/${pid}/exe`)),
    path: /(?:^|\0)PATH=([^\0]*)/.exec(ifSeen(() => files.read(`/proc/${pid}/environ`).text) ?? '')?.[1],
  }),
};

/** The program and the PATH that a running service's main process really has. */
export async function runningPath(
  { host, get }: FactContext,
  unit: string,
): Promise<{ program?: string; path?: string }> {
  const pid = (await get(optional(unitState(unit))))?.mainPid;
  return (pid ? ifSeen(() => host.digest(processPath, pid)) : undefined) ?? {};
}
