import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { builtInChecks } from '../../checks/index.ts';
import type { Check } from '../facts/check.ts';
import { runProgram } from '../host/run-program.ts';
import { plainTree, treeAt } from '../host/tree.ts';
import { distrust } from '../host/trust.ts';
import { codeOf, NotApplicable, UsageError } from '../model/errors.ts';
import { unknown } from '../model/finding.ts';
import { LIMITS } from '../model/limits.ts';
import { DEFAULT_CHECKS_DIR, type Settings } from '../model/settings.ts';

/** A program is stopped a little before the check's own deadline, so that the report can name it. */
const SHARE_OF_DEADLINE = 0.9;

/** The built-in checks, and the plugins of the machine that the agent runs on. */
export async function allChecks(
  settings: Settings,
  target: { root?: string; snapshot?: string },
  signal: AbortSignal,
): Promise<readonly Check[]> {
  const { checksDir, only, skip, timeouts } = settings;
  const path = resolve(checksDir ?? DEFAULT_CHECKS_DIR);
  if (checksDir === undefined && !existsSync(path)) return builtInChecks;
  if (!existsSync(path) || !statSync(path).isDirectory())
    throw new UsageError(`the plugin folder ${path} is not a folder`);
  const { root, top } = target.root === undefined ? plainTree('') : treeAt(target.root);
  const inTree = (file: string): boolean => top !== '' && `${realpathSync(file)}/`.startsWith(`${top}/`);
  if (inTree(path))
    throw new UsageError(`the plugin folder ${path} lies in the inspected tree, from which nothing is run`);

  const { loadPlugins } = await import('../engine/plugins/load.ts');
  const { leavingNoProcess } = await import('../engine/plugins/strays.ts');
  try {
    const plugins = loadPlugins({
      path,
      takenIds: builtInChecks.map(({ id }) => id),
      isWanted: (id) => !skip.includes(id) && (only.length === 0 || only.includes(id)),
      distrust: (file) =>
        distrust(path) ?? distrust(file) ?? (inTree(file) ? 'it lies in the inspected tree' : undefined),
      async runProgram(program) {
        if (target.snapshot !== undefined) throw new NotApplicable('a program cannot inspect a snapshot');
        const timeoutMs = Math.min(timeouts.check, timeouts.run) * SHARE_OF_DEADLINE;
        const env = { KUBELET_PREFLIGHT_ROOT: root || '/' };
        const invocation = { program, args: [], timeoutMs, outputBytes: LIMITS.pluginOutputBytes };
        return leavingNoProcess((mark) => runProgram({ ...invocation, env: { ...env, ...mark } }, signal));
      },
    });
    return [...builtInChecks, ...plugins];
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error;
    const title = 'the plugin folder can be read';
    return [...builtInChecks, { id: 'plugins', title, needs: {}, judge: () => unknown(`reading ${path} needs root`) }];
  }
}
