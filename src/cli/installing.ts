import { existsSync } from 'node:fs';
import { pathResolver } from '../host/resolve.ts';
import { runProgram } from '../host/run-program.ts';
import { plainTree, treeAt } from '../host/tree.ts';
import { codeOf, messageOf, UsageError } from '../model/errors.ts';
import { counted, printable } from '../model/text.ts';
import type { Change } from '../provision/install.ts';
import { Target } from '../provision/install-target.ts';
import { deliver } from './output.ts';

const TOOL_MS = 90_000;

/** The tree at `folder`, or else this machine. */
export function openTarget(folder: string | undefined): Target {
  if (folder === undefined && process.getuid?.() !== 0) throw new UsageError('this needs root; run it with sudo');
  const tree = folder === undefined ? plainTree('') : treeAt(folder);
  // A resolver remembers what it saw, and here the files change.
  const target = new Target(tree, (path, followLast) =>
    pathResolver(tree.locate, () => undefined).resolve(path, followLast),
  );
  if (!target.resolve('/etc', true).stats?.isDirectory())
    throw new UsageError(`--root ${folder} is no host: it has no etc folder`);
  try {
    tree.locate('/var');
  } catch (error) {
    throw new UsageError(`${messageOf(error)}. The agent lives in /var, so mount it there first.`);
  }
  return target;
}

/** Turns a failed system call into a refusal that says what to do next. */
export function changing<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new UsageError(`${messageOf(error)}\nNo file is half written. Mend that, and run this again.`);
  }
}

export function systemdRuns({ tree }: Target): boolean {
  return tree.root === '' && existsSync('/run/systemd/system');
}

/** Runs one of this machine's tools, and throws if it fails. */
export async function runTool(program: string, args: readonly string[], signal: AbortSignal): Promise<string> {
  const { exitCode, stdout, stderr, trouble } = await runProgram({ program, args, timeoutMs: TOOL_MS }, signal);
  if (exitCode !== 0) throw new UsageError(`${program} ${args.join(' ')} ${trouble ?? `failed: ${stderr.trim()}`}`);
  return stdout.trim();
}

export function say(lines: readonly string[]): Promise<void> {
  return deliver(lines.map((line) => `${line}\n`).join(''));
}

/** Ends in a line that starts with `changed:` or `unchanged:`, for configuration management. */
export function changeLines(changes: readonly Change[], otherwise: string): string[] {
  return [
    ...changes.map(({ action, path }) => `${action} ${printable(path)}`),
    changes.length > 0 ? `changed: ${counted(changes.length, 'path')}` : `unchanged: ${otherwise}`,
  ];
}
