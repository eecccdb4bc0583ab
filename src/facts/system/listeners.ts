import { type Digest, exists, type RawFiles } from '../../host/host.ts';
import { NotCaptured } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { addressOfBytes } from './addresses.ts';
import { describeProcess, openFiles, type Process, processIds, processName } from './processes.ts';

export interface Listener {
  address: string;
  port: number;
  uid: number;
  /** Absent where it could not be seen. */
  owner?: Process;
  source: Evidence;
}

interface Question {
  ports: number[];
  /** Where to look for an owner first: these processes, then those of these names. */
  likelyPids: number[];
  likelyNames: string[];
  live: boolean;
}

/** The kernel fills a page for each read but the last, and would search all its sockets again just to say so. */
const HALF_A_PAGE = 2048;
const LISTENING = /^ *\d+: ([0-9A-F]{8}|[0-9A-F]{32}):([0-9A-F]{4}) \S+ 0A \S+ \S+ \S+ +(\d+) +\d+ +(\d+)/gm;
const CONNECTED = /^ *\d+: \S+ \S+ 0[^A] /m;

/** The TCP sockets that listen on some ports, each with its owner. */
export const listenersOn: Digest<Question, Listener[]> = {
  id: 'listeners',
  compute(files, question) {
    if (!exists(files, '/proc/net/tcp')) throw new NotCaptured('/proc/net/tcp was not captured');
    const bySocket = new Map<string, Listener>();
    for (const path of ['/proc/net/tcp', '/proc/net/tcp6'].filter((one) => exists(files, one))) {
      for (const [, hex = '', hexPort = '', uid, inode] of listeningRows(files, path, question.live)) {
        const port = Number.parseInt(hexPort, 16);
        if (!question.ports.includes(port)) continue;
        const address = addressOfBytes(Buffer.from(hex, 'hex').swap32());
        const text = `${address.includes(':') ? `[${address}]` : address}:${port} LISTEN`;
        bySocket.set(`socket:[${inode}]`, { address, port, uid: Number(uid), source: { path, text } });
      }
    }
    findOwners(files, new Map(bySocket), question);
    return [...bySocket.values()];
  },
};

/** The kernel lists listeners first, so on a live host the connections of a busy node need not be read. */
function* listeningRows(files: RawFiles, path: string, live: boolean): Generator<RegExpMatchArray> {
  for (const piece of files.pieces(path)) {
    if (piece.includes(' 0A ')) yield* piece.matchAll(LISTENING);
    if (live && (CONNECTED.test(piece) || piece.length < HALF_A_PAGE)) return;
  }
}

function findOwners(files: RawFiles, unowned: Map<string, Listener>, question: Question): void {
  if (unowned.size === 0) return;
  for (const pid of candidates(files, question)) {
    for (const [, target] of openFiles(files, pid)) {
      const listener = unowned.get(target);
      if (listener) listener.owner = describeProcess(files, pid);
      if (unowned.delete(target) && unowned.size === 0) return;
    }
  }
}

function* candidates(files: RawFiles, { likelyPids, likelyNames }: Question): Generator<number> {
  yield* likelyPids;
  const pids = processIds(files).filter((pid) => !likelyPids.includes(pid));
  const likely = new Set(pids.filter((pid) => likelyNames.includes(processName(files, pid))));
  yield* likely;
  // Newest first, so that a service comes before the systemd that passed it a socket.
  yield* pids.filter((pid) => !likely.has(pid)).sort((a, b) => b - a);
}
