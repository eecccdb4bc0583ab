import { diagnoseLines } from '../../diagnose/index.ts';
import type { Digest } from '../../host/host.ts';
import type { CauseId } from '../../model/causes/index.ts';
import { LIMITS } from '../../model/limits.ts';
import { redact } from '../../model/redact.ts';
import { clipped } from '../../model/text.ts';

export interface LastError {
  text: string;
  /** Where a signature knows why. */
  known?: { cause: CauseId; summary: string };
}

/** The other signatures are of the kubelet and the runtime, whose errors may read the same. */
const OF_CONTROL_PLANE = /^etcd-|^(?:port-in-use|api-certificate-expired)$/;
const RUNTIME_PREFIX = /^\S+ std(?:out|err) [FP] /;
const FATAL =
  /^(?:Error: |error: |panic: |fatal error: |flag provided but|F\d{4} )|"command failed"|"level":"(?:fatal|panic)"| C \| /;

/** From the end of a container's log to the line that says why it exited. */
export const lastErrorIn: Digest<string, LastError | undefined> = {
  id: 'pod-log-error',
  compute(files, path) {
    const entry = files.stat(path);
    if (entry.type !== 'file') return undefined;
    const offset = Math.max(entry.size - LIMITS.podLogBytes, 0);
    const lines = files
      .readBytes(path, offset, LIMITS.podLogBytes)
      .toString()
      .split('\n')
      .slice(offset > 0 ? 1 : 0)
      .filter(Boolean);
    const { causes, lastError } = diagnoseLines(lines, path);
    const messages = lines.map((line) => line.replace(RUNTIME_PREFIX, ''));
    const fatal = messages.findLast((message) => FATAL.test(message));
    const known = causes.find(({ cause }) => OF_CONTROL_PLANE.test(cause));
    const text = known?.evidence.at(-1)?.text ?? fatal ?? lastError?.text ?? messages.at(-1);
    if (text === undefined) return undefined;
    return {
      text: clipped(redact(text.replace(RUNTIME_PREFIX, '')), 400),
      known: known && { cause: known.cause, summary: known.summary },
    };
  },
};
