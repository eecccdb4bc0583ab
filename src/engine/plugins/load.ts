import { readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { type Check, findingForGap } from '../../facts/check.ts';
import { CannotLook } from '../../model/errors.ts';
import { moduleCheck } from './module.ts';
import { type ProgramOutcome, programCheck } from './program.ts';

/** Notes, types, and what editors and package managers leave behind. */
const NO_PLUGIN = /^[.#]|^README|^package(?:-lock)?\.json$|~$|\.(?:md|txt|ts|bak|orig|swp|disabled|rpm\w+|dpkg-\w+)$/;

export interface PluginFolder {
  path: string;
  takenIds: readonly string[];
  /** A plugin that is not wanted is listed, but not loaded. */
  isWanted(id: string): boolean;
  /** Why others could change a path, if they could. */
  distrust(path: string): string | undefined;
  runProgram(path: string): Promise<ProgramOutcome>;
}

/** One check per file, named after it. A plugin that cannot be used is a check that says so as `unknown`. */
export function loadPlugins(folder: PluginFolder): Check[] {
  const taken = new Set(folder.takenIds);
  return readdirSync(folder.path)
    .sort()
    .filter((file) => !NO_PLUGIN.test(file) && !isFolder(join(folder.path, file)))
    .map((file) => {
      const [path, { name }] = [join(folder.path, file), parse(file)];
      const id = taken.has(name) ? `plugin:${file}` : name;
      taken.add(id);
      try {
        if (id !== name) throw new CannotLook(`${path} is not run, as another check is named ${name}: rename it`);
        if (!folder.isWanted(id)) throw new CannotLook(`${path} was not loaded`);
        return loadPlugin(id, path, folder);
      } catch (error) {
        return { id, title: `the plugin ${path} passes`, plugin: true, needs: {}, judge: () => findingForGap(error) };
      }
    });
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function loadPlugin(id: string, path: string, folder: PluginFolder): Check {
  const doubt = folder.distrust(path);
  if (doubt) throw new CannotLook(`${path} is not run: ${doubt}`);
  const stats = statSync(path);
  if (!stats.isFile()) throw new CannotLook(`${path} is not a file`);
  if (/\.[cm]?js$/.test(path)) return moduleCheck(id, path);
  if ((stats.mode & 0o111) === 0) throw new CannotLook(`${path} is not executable (chmod +x it)`);
  return programCheck(id, path, () => folder.runProgram(path));
}
