import { AsyncLocalStorage } from 'node:async_hooks';
import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';
import type { Check } from '../../facts/check.ts';
import { type Fact, isGap } from '../../facts/fact.ts';
import { CannotLook, codeOf, messageOf } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { pluginApi } from './api.ts';
import { pluginFindings } from './findings.ts';

/** The plugin whose code is running, also in its timers and after its awaits. */
const running = new AsyncLocalStorage<string>();
const { exit } = process;

/** A plugin must not end the agent, least of all with a status that reads as a pass. */
function guardedExit(status?: number | string | null): never {
  const plugin = running.getStore();
  if (plugin === undefined) return exit(status);
  throw new CannotLook(`${plugin} called process.exit(), where a module has to return its findings`);
}

/** A JavaScript module as a check. Throws CannotLook if it does not load. */
export function moduleCheck(id: string, path: string): Check {
  // Standard output is the report's alone.
  globalThis.console = new Console(process.stderr);
  process.exit = guardedExit;
  const check: Partial<Check> | undefined = guarded(path, () => {
    // The binary's code cache cannot serve import(), and require loads ES modules too.
    const loaded = createRequire(path)(path);
    const plugin = loaded.default ?? loaded;
    return typeof plugin === 'function' ? plugin(pluginApi) : plugin;
  });
  const needs = Object.entries(check?.needs ?? {});
  if (typeof check?.judge !== 'function' || needs.some(([, fact]) => typeof fact !== 'function')) {
    throw new CannotLook(`${path} gives no check: it needs a judge function, and facts as its needs`);
  }
  const builtIn = new Set<unknown>(Object.values(pluginApi.facts));
  const guardedFact = (fact: Fact<unknown>): Fact<unknown> =>
    builtIn.has(fact) ? fact : (context) => guarded(path, () => fact(context));
  return {
    id,
    title: String(check.title ?? `the module ${path} passes`),
    plugin: true,
    needs: Object.fromEntries(needs.map(([name, fact]) => [name, guardedFact(fact)])),
    judge: (facts) =>
      pluginFindings(
        path,
        guarded(path, () => check.judge?.(facts)),
      ),
  };
}

/** A timer cannot end a busy loop, and the vm module's watchdog can. */
function guarded<T>(path: string, work: () => T): T {
  try {
    return running.run(path, () => runInNewContext('work()', { work }, { timeout: LIMITS.pluginStepMs }));
  } catch (error) {
    if (isGap(error)) throw error;
    const timedOut = codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw new CannotLook(
      timedOut
        ? `${path} was busy for more than ${LIMITS.pluginStepMs / 1000} s`
        : `${path} threw: ${messageOf(error).split('\n')[0]}`,
    );
  }
}
