import { type Digest, exists, type RawFiles } from '../../host/host.ts';
import { CannotLook, NotCaptured } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { LIMITS, sizeText } from '../../model/limits.ts';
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

const FIRST_BYTES = 64 * 1024;
const LISTENING = /^ *\d+: ([0-9A-F]{8}|[0-9A-F]{32}):([0-9A-F]{4}) \S+ 0A \S+ \S+ \S+ +(\d+) +\d+ +(\d+)/gm;
const CONNECTED = /^ *\d+: \S+ \S+ 0[^A] /m;

/** The TCP sockets that listen on some ports, each with its owner. */
export const listenersOn: Digest<Question, Listener[]> = {
  id: 'listeners',
  compute(files, question) {
    if (!exists(files, '/proc/net/tcp')) throw new NotCaptured('/proc/net/tcp was not captured');
    const bySocket = new Map<string, Listener>();
    for (const path of ['/proc/net/tcp', '/proc/net/tcp6'].filter((one) => exists(files, one))) {
      for (const [, hex = '', hexPort = '', uid, inode] of socketTable(files, path, question.live).matchAll(
        LISTENING,
      )) {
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
function socketTable(files: RawFiles, path: string, live: boolean): string {
  for (let length = FIRST_BYTES; length <= LIMITS.kernelFileBytes; length *= 2) {
    const text = files.readBytes(path, 0, length).toString('latin1');
    if (text.length < length || (live && CONNECTED.test(text))) return text;
  }
  throw new CannotLook(`${path} is larger than the limit of ${sizeText(LIMITS.kernelFileBytes)}`);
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
