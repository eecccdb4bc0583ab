import { CannotLook, NotCaptured } from '../model/errors.ts';
import type { ChosenDeployment } from '../model/report.ts';

export interface Entry {
  type: 'file' | 'directory' | 'socket' | 'pipe' | 'device';
  /** The path with every link resolved. */
  realPath: string;
  /** Permission bits. */
  mode: number;
  uid: number;
  size: number;
  /** Milliseconds since the epoch. */
  modified: number;
}

export interface Missing {
  type: 'missing';
  /** Where it would be, with links resolved as far as they lead. */
  realPath: string;
  /** Completes "PATH ...": "does not exist", "is a link to X, which does not exist". */
  problem: string;
  /** A link on the way that leads nowhere. */
  brokenLink?: { path: string; target: string };
}

/** Without text, the host's own programs would fail to read the file too, for the reason in `problem`. */
export type FileText = { text: string } | { text?: undefined; missing: boolean; problem: string };

/**
 * Links resolve inside the host. Every method throws CannotLook where the answer is hidden from us (no permission,
 * not captured, past a limit, a hung mount), so a plain answer is always evidence.
 */
export interface Files {
  stat(path: string): Entry | Missing;
  readLink(path: string): string | undefined;
  read(path: string): FileText;
  /** Sorted names; none if the path is no folder. */
  list(path: string): string[];
}

export interface RawFiles extends Files {
  /** The deployment through which a mounted OSTree disk is seen. */
  deployment?: ChosenDeployment;
  readBytes(path: string, offset: number, length: number): Buffer;
  /** A kernel table, as Latin-1 and some whole lines at a time, so that it is never all in memory. */
  pieces(path: string): Iterable<string>;
}

/**
 * A reading of files that are secret, binary or bulky. Only its JSON result goes further, and into a snapshot.
 * Stored snapshots know the result by `id`, so a result of another shape needs a new id.
 */
export interface Digest<Input, Output> {
  id: string;
  compute(files: RawFiles, input: Input): Output;
}

/**
 * A question to a running machine: a program, a socket, DNS, a figure. Input and result are JSON, and the rule for
 * `id` is that of a digest. `signal` aborts when the run is over: leave nothing running after it. The
 * input is a snapshot's key, so a probe that needs a secret reads it from `files`.
 */
export interface Probe<Input, Output> {
  id: string;
  run(input: Input, signal: AbortSignal, files: RawFiles): Promise<Output>;
}

/** One look at a host. Answers are remembered, so asking twice costs nothing and gives the same answer. */
export interface Host extends Files {
  /** False for a tree, which has no processes and no network. A snapshot is what it was taken from. */
  live: boolean;
  now(): Date;
  digest<Input, Output>(digest: Digest<Input, Output>, input: Input): Output;
  /** Rejects with NotApplicable in a tree. */
  probe<Input, Output>(probe: Probe<Input, Output>, input: Input): Promise<Output>;
}

/** For places that are only worth a look if they were captured, such as unit folders under /run. */
export function ifCaptured<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (error instanceof NotCaptured) return undefined;
    throw error;
  }
}

/** For a sign that only adds to what is known: a process may end meanwhile, and an older snapshot may not hold it. */
export function ifSeen<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (error instanceof CannotLook) return undefined;
    throw error;
  }
}

export function exists(files: Files, path: string): boolean {
  return files.stat(path).type !== 'missing';
}

/** `now()` is the start of the run, and an installer may write a file at any moment of it. */
const LONGEST_RUN_MS = 300_000;

/** A time further in the future comes from a wrong clock, and not from an edit. */
export function isModifiedAfter(host: Host, { modified }: Entry, time: number): boolean {
  return modified > time && modified <= host.now().getTime() + LONGEST_RUN_MS;
}
