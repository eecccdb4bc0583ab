import { posix } from 'node:path';
import { ifCaptured } from '../../host/host.ts';
import { programHeader } from '../../host/program-header.ts';
import { SYSTEM_PATH } from '../../host/system-path.ts';
import { NotCaptured } from '../../model/errors.ts';
import { attempt, type Fact, type Gap, isGap, optional } from '../fact.ts';
import { extensionBringing } from '../system/extensions.ts';
import { mounts } from '../system/mounts.ts';
import { accessFault, contentFault, hostArchitecture, type Machine, type ProgramFault } from './faults.ts';

export interface Program {
  /** As it was asked for: a path or a plain name. */
  name: string;
  /** Absent when a plain name is in none of the directories. */
  path?: string;
  realPath?: string;
  /** The directories in which a plain name was sought. */
  searched: readonly string[];
  format?: 'elf' | 'script';
  /** The base name of a script's interpreter. */
  interpreter?: string;
  fault?: ProgramFault;
  /** Set when we could not tell whether it can run. */
  gap?: Gap;
}

export interface ProgramFinder {
  /** Finds a program as systemd, Go and the shell all do: a plain name takes the first executable file on `directories`. */
  find(name: string, directories?: readonly string[]): Program;
}

/** A search goes on past a file with one of these faults. */
const PASSED_OVER: readonly (ProgramFault['kind'] | undefined)[] = [
  'missing',
  'dangling',
  'not-a-file',
  'mode',
  'noexec',
];

export const programFinder: Fact<ProgramFinder> = async ({ host, get }) => {
  const architecture = (await get(attempt(() => hostArchitecture(host)))).value;
  const machine: Machine = { host, architecture, mounts: await get(optional(mounts)) };

  function find(name: string, directories: readonly string[] = SYSTEM_PATH, depth = 0): Program {
    const plain = !name.includes('/');
    const sought = { name, searched: plain ? directories : [], path: plain ? undefined : posix.resolve('/', name) };
    try {
      const paths = sought.path
        ? [sought.path]
        : directories.filter(posix.isAbsolute).map((directory) => posix.join(directory, name));
      let unusable: Program | undefined;
      for (const path of paths) {
        const program = { ...sought, path, ...inspect(path, directories, depth) };
        if (!PASSED_OVER.includes(program.fault?.kind)) return program;
        if (!plain || program.fault?.kind !== 'missing') unusable ??= program;
      }
      const program = unusable ?? {
        ...sought,
        fault: { kind: 'missing', reason: `is in none of ${directories.join(':')}` },
      };
      // A bundle without /usr/bin holds no programs, wherever they are installed.
      if (program.realPath === undefined && (ifCaptured(() => host.list('/usr/bin')) ?? []).length === 0) {
        throw new NotCaptured(`${name} is unknown, as this tree holds no programs`);
      }
      const extension =
        program.realPath === undefined && paths.map((path) => extensionBringing(host, path)).find(Boolean);
      if (extension) throw new NotCaptured(`${name} may come at boot, with the system extension ${extension}`);
      return program;
    } catch (error) {
      if (isGap(error)) return { ...sought, gap: error };
      throw error;
    }
  }

  function inspect(path: string, directories: readonly string[], depth: number): Partial<Program> {
    const entry = host.stat(path);
    if (entry.type === 'missing') {
      return { fault: { kind: host.readLink(path) === undefined ? 'missing' : 'dangling', reason: entry.problem } };
    }
    const { realPath } = entry;
    const denied = accessFault(machine, entry);
    if (denied) return { realPath, fault: denied };
    const header = host.digest(programHeader, path);
    const fault = contentFault(machine, entry, header);
    if (header.format !== 'script') return { realPath, fault, format: header.format === 'elf' ? 'elf' : undefined };
    return { realPath, format: 'script', ...inspectInterpreter(path, header.interpreterLine, directories, depth) };
  }

  function inspectInterpreter(
    path: string,
    line: string,
    directories: readonly string[],
    depth: number,
  ): Partial<Program> {
    const [first = '', ...rest] = line.split(/[ \t]+/).filter(Boolean);
    const viaEnv = posix.basename(first) === 'env' ? rest.find((word) => !/^-|=/.test(word)) : undefined;
    const evidence = { path, line: 1, text: `#!${line}` };
    if (line.endsWith('\r') && (viaEnv ?? first).endsWith('\r')) return { fault: { kind: 'crlf', evidence } };
    // The kernel follows scripts that interpret scripts four levels deep.
    const needed =
      depth < 4
        ? [posix.resolve('/', first), ...(viaEnv ? [viaEnv] : [])].map((name) => find(name, directories, depth + 1))
        : [];
    const broken = needed.find(({ fault }) => fault);
    return {
      interpreter: posix.basename(viaEnv ?? first),
      fault: broken?.fault && { kind: 'interpreter', name: broken.name, fault: broken.fault, evidence },
    };
  }

  return { find };
};
