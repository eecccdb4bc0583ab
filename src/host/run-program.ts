import type { ChildProcess } from 'node:child_process';
import { codeOf } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { afterListening } from './patience.ts';
import { SYSTEM_PATH } from './system-path.ts';

export interface Invocation {
  /** An absolute path, or the name of a system tool. */
  program: string;
  args: readonly string[];
  env?: Readonly<Record<string, string>>;
  timeoutMs?: number;
  outputBytes?: number;
}

export interface ProgramResult {
  /** Absent when the program did not end by itself. */
  exitCode?: number;
  stdout: string;
  stderr: string;
  /** Completes "PROGRAM ...", when there is no exit code. */
  trouble?: string;
}

interface Ending {
  exitCode?: number;
  signal?: string;
  /** The errno name, if it never started. */
  code?: string;
}

type Start = (
  invocation: Invocation,
  options: { env: Record<string, string>; cwd: string; detached: boolean },
) => { child: Partial<Pick<ChildProcess, 'pid' | 'stdout' | 'stderr' | 'once'>>; ended: Promise<Ending> };

/** Runs a program with a clean environment, within limits, and leaves none of its descendants running. */
export async function runProgram(invocation: Invocation, signal: AbortSignal): Promise<ProgramResult> {
  const { execa } = await import('execa');
  return supervise(invocation, signal, ({ program, args }, options) => {
    const child = execa(program, args, { ...options, extendEnv: false, stdin: 'ignore', reject: false, buffer: false });
    return { child, ended: child };
  });
}

/** The same without execa, for the questions of a usual check, to whose time it would add a tenth. */
export async function askProgram(invocation: Invocation, signal: AbortSignal): Promise<ProgramResult> {
  const { spawn } = process.getBuiltinModule('node:child_process');
  return supervise(invocation, signal, ({ program, args }, options) => {
    try {
      const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
      const ended = new Promise<Ending>((resolve) => {
        child.on('error', resolve);
        child.on('close', (exitCode, signal) =>
          resolve({ exitCode: exitCode ?? undefined, signal: signal ?? undefined }),
        );
      });
      return { child, ended };
    } catch (error) {
      return { child: {}, ended: Promise.resolve({ code: codeOf(error) }) };
    }
  });
}

async function supervise(invocation: Invocation, signal: AbortSignal, start: Start): Promise<ProgramResult> {
  const { env, timeoutMs = LIMITS.programMs, outputBytes = LIMITS.programOutputBytes } = invocation;
  if (signal.aborted) return { stdout: '', stderr: '', trouble: 'was not started, as the run was over' };
  const { child, ended } = start(invocation, {
    env: { PATH: SYSTEM_PATH.join(':'), LC_ALL: 'C', ...env },
    cwd: '/',
    // A process group of its own, so that one signal reaches all that it started.
    detached: true,
  });
  let trouble: string | undefined;
  const killGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // The group has ended already.
    }
  };
  const { promise: abandoned, stop } = abandonment((reason) => {
    trouble ??= reason;
    killGroup();
    child.stdout?.destroy();
    child.stderr?.destroy();
  });
  const output = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    stream?.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > outputBytes) stop(`printed more than ${outputBytes} bytes`);
      else chunks.push(chunk);
    });
    return chunks;
  });
  const stopListening = afterListening(timeoutMs, signal, () =>
    stop(signal.aborted ? 'was stopped, as the run was over' : `did not end within ${timeoutMs / 1000} s`),
  );
  // A background child that inherited the pipes would otherwise keep them open.
  child.once?.('exit', killGroup);
  const result = await Promise.race([ended, abandoned]);
  stopListening();

  const [stdout = '', stderr = ''] = output.map((chunks) => Buffer.concat(chunks).toString());
  if (trouble === undefined && result?.exitCode !== undefined) return { exitCode: result.exitCode, stdout, stderr };
  trouble ??= result?.signal ? `was killed by ${result.signal}` : `could not be started (${result?.code})`;
  return { stdout, stderr, trouble };
}

/** A child that is stuck in the kernel survives SIGKILL, so stopping it must not wait for it. */
function abandonment(onStop: (reason: string) => void): {
  promise: Promise<undefined>;
  stop: (reason: string) => void;
} {
  let release: (value: undefined) => void;
  const promise = new Promise<undefined>((resolve) => {
    release = resolve;
  });
  return {
    promise,
    stop(reason) {
      onStop(reason);
      release(undefined);
    },
  };
}
