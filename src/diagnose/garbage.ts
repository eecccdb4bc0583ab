import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const BYTES_BETWEEN_COLLECTIONS = 8 * 1024 ** 2;

let uncollected = 0;
let collect: (() => void) | undefined;

/** Call it for each chunk read. Left to itself, V8 lets some 35 MB of dropped chunks and lines pile up over a long log. */
export function limitGarbage(bytesRead: number): void {
  uncollected += bytesRead;
  if (uncollected < BYTES_BETWEEN_COLLECTIONS) return;
  uncollected = 0;
  collect ??= collector();
  collect();
}

/** Flags are set only now, since changed ones void the code caches that a quick start depends on. */
function collector(): () => void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc');
}
