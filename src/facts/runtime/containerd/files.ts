import { posix } from 'node:path';
import { expandGlob } from '../../../host/glob.ts';
import type { Files } from '../../../host/host.ts';
import { CannotLook } from '../../../model/errors.ts';
import type { Sourced } from '../../../model/evidence.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { FileRefusal } from '../file-refusal.ts';
import { anyCase, at, type ConfigNode, type Spelling, textsOf } from '../syntax/node.ts';
import { compare } from '../syntax/schema.ts';
import { parseToml } from '../syntax/toml.ts';
import type { Traits } from './releases.ts';
import { SERVER } from './schema.ts';

export const DEFAULT_CONFIG = '/etc/containerd/config.toml';

/** Of the imports, so many are held against what runs before containerd. */
const MOST_AWAITED = 20;

export interface ConfigFile {
  path: string;
  root: ConfigNode;
  /** 0 where the file states none. */
  version: Sourced<number>;
}

export function spellingOf({ fourSpellings }: Traits): Spelling {
  if (!fourSpellings) return anyCase;
  return (keys, name) =>
    [name, name.toLowerCase(), name.toUpperCase(), name.charAt(0).toLowerCase() + name.slice(1)].find((one) =>
      keys.includes(one),
    );
}

/** The main file and all that it imports, breadth first and each once, up to the first that containerd refuses. */
export function loadFiles(
  host: Files,
  main: Sourced<string>,
  traits: Traits,
): { files: ConfigFile[]; imports: Sourced<string>[]; refusal?: FileRefusal } {
  const files: ConfigFile[] = [];
  const imports: Sourced<string>[] = [];
  const spelling = spellingOf(traits);
  const pending = new Map([[main.value, main.source]]);
  const patterns = new Set<string>();
  for (const [path, namedBy] of pending) {
    const file = host.read(path);
    if (file.text === undefined) {
      if (file.missing && !namedBy) break;
      return { files, imports, refusal: { kind: 'unreadable', path, problem: file.problem, namedBy } };
    }
    const { root, error } = parseToml(path, file.text, traits.secondGeneration ? 'strict' : 'lenient');
    if (error) return { files, imports, refusal: { kind: 'syntax', error } };
    const [wrong] = compare(root, SERVER, spelling).wrong;
    if (wrong) return { files, imports, refusal: { kind: 'wrong-type', wrong } };
    const stated = at(root, ['version'], spelling);
    files.push({ path, root, version: { value: Number(stated?.value ?? 0), source: stated?.source } });

    for (const { value, source } of textsOf(at(root, ['imports'], spelling))) {
      const isPattern = value.includes('*');
      const target = posix.resolve(isPattern && !traits.globsBesideFile ? '/' : posix.dirname(path), value);
      if (patterns.has(target)) continue;
      patterns.add(target);
      if (imports.length < MOST_AWAITED) imports.push({ value: target, source });
      for (const one of isPattern ? expandGlob(host, target, { dotFiles: true }) : [target]) {
        if (!pending.has(one)) pending.set(one, source);
      }
      if (pending.size > LIMITS.imports)
        throw new CannotLook(`${main.value} imports more than ${LIMITS.imports} files`);
    }
  }
  return { files, imports };
}
