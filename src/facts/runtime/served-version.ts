import type { Digest } from '../../host/host.ts';
import { runtimeApi } from '../../host/probes/runtime-api.ts';
import { parseVersion, type Version } from '../../model/version.ts';
import type { FactContext } from '../fact.ts';
import type { Launch } from '../launch/launch.ts';
import { openFiles } from '../system/processes.ts';
import { unitState } from '../systemd/state.ts';

/** The program can be asked instead, and the check of the runtime's health must still have time for its own wait. */
const SERVED_VERSION_MS = 500;

/** Whether a process holds the socket, and runs the program and libraries that are on disk. */
const servesFromDisk: Digest<{ pid: number; program: string; socket: string }, boolean> = {
  id: 'serves-from-disk',
  compute(files, { pid, program, socket }) {
    if (files.readLink(`/proc/${pid}/exe`) !== program) return false;
    if (files.read(`/proc/${pid}/maps`).text?.includes(' (deleted)\n') !== false) return false;
    const listener = new RegExp(` 00010000 0001 01 +(\\d+) (?:/var)?${socket.replace(/^\/var/, '')}$`, 'gm');
    const sockets = new Set<string>();
    for (const piece of files.pieces('/proc/net/unix'))
      for (const [, inode] of piece.matchAll(listener)) sockets.add(`socket:[${inode}]`);
    // Of several with one name, only the latest can be reached.
    if (sockets.size !== 1) return false;
    for (const [, target] of openFiles(files, pid)) if (sockets.has(target)) return true;
    return false;
  },
};

/**
 * The version that a running daemon tells on its usual socket, if it is the very program that its unit would start.
 * That also shows that the program loads, so it need not be run again.
 */
export async function servedVersion(
  { host, get }: FactContext,
  { unit, program }: Launch,
  socket: string,
): Promise<Version | undefined> {
  const { active, mainPid: pid } = await get(unitState(unit.name));
  if (active !== 'active' || !program.realPath || program.fault) return undefined;
  if (!host.digest(servesFromDisk, { pid, program: program.realPath, socket })) return undefined;
  const answer = await host.probe(runtimeApi, { socket, protocol: 'cri', timeoutMs: SERVED_VERSION_MS });
  return answer.outcome === 'serves' ? parseVersion(answer.version) : undefined;
}
