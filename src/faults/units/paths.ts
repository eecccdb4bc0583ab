// The paths that systemd needs before it runs any command, so that no ExecStartPre= can make them.
import { posix } from 'node:path';
import type { FactContext } from '../../facts/fact.ts';
import { unseenWriter } from '../../facts/launch/unseen.ts';
import { managedDirectories } from '../../facts/systemd/managed-directories.ts';
import type { Service } from '../../facts/systemd/service.ts';
import { lastSetting, listSetting, wordsOf } from '../../facts/systemd/unit.ts';
import { type Host, ifCaptured } from '../../host/host.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import { makeDirectory, remove } from '../../model/fix.ts';
import type { Unmet } from './problem.ts';

/** A plain path that outlasts a boot. What lies elsewhere now says little about the next start. */
export const PERMANENT_PATH = /^\/(?!(?:var\/)?(?:run|tmp)\/|sys\/|proc\/|dev\/)[\w./-]+$/;
const SANDBOX_LISTS = ['ReadWritePaths', 'ReadOnlyPaths', 'InaccessiblePaths', 'BindPaths', 'BindReadOnlyPaths'];
const PATH_TESTS = ['PathExists', 'PathIsDirectory', 'FileNotEmpty', 'FileIsExecutable'];

function needsDirectory(path: string, reason: string, source: Evidence, isMissing = true): Unmet {
  const fix = { text: `Make the directory ${path}.`, steps: isMissing ? [makeDirectory(path)] : [] };
  return { cause: 'unit-setup-fails', reason, evidence: [source], fix, missing: isMissing ? path : undefined };
}

export function workingDirectory(host: Host, { settings }: Service): Unmet[] {
  const setting = lastSetting(settings, 'Service', 'WorkingDirectory');
  if (!setting || !/^\/[^%]*$/.test(setting.value)) return [];
  if (settings.some(({ key }) => /^(?:Runtime|State|Cache|Logs|Configuration|Root)Directory$|^RootImage$/.test(key)))
    return [];
  const { value: path, source } = setting;
  const entry = ifCaptured(() => host.stat(path));
  if (!entry || entry.type === 'directory') return [];
  const reason = `has the WorkingDirectory ${path}, which ${entry.type === 'missing' ? entry.problem : 'is no folder'}`;
  return [needsDirectory(path, reason, source, entry.type === 'missing')];
}

export function outputDirectory(host: Host, { settings }: Service): Unmet[] {
  if (settings.some(({ key }) => /^(?:Runtime|State|Cache|Logs)Directory$/.test(key))) return [];
  for (const key of ['StandardOutput', 'StandardError']) {
    const setting = lastSetting(settings, 'Service', key);
    const path = /^(?:file|append|truncate):(\/(?!(?:var\/)?run\/)[^%]*)$/.exec(setting?.value ?? '')?.[1];
    if (!setting || !path) continue;
    const directory = posix.dirname(path);
    // A bundle often leaves out the logs, or the whole tree that they lie in.
    const [own, above] = [directory, posix.dirname(directory)].map((one) => ifCaptured(() => host.stat(one).type));
    if (own !== 'missing' || (!host.live && above !== 'directory')) continue;
    return [
      needsDirectory(
        directory,
        `has ${key}=${setting.value}, and the folder ${directory} does not exist`,
        setting.source,
      ),
    ];
  }
  return [];
}

/** Without one of these, the start ends with 226/NAMESPACE. */
export function sandboxPaths(host: Host, { settings }: Service): Unmet[] {
  const made = managedDirectories(settings).map(({ path }) => `${path}/`);
  return SANDBOX_LISTS.flatMap((key) => listSetting(settings, 'Service', key)).flatMap((setting) =>
    wordsOf(setting)
      .map((word) => word.replace(/:.*/, ''))
      .filter((path) => PERMANENT_PATH.test(path) && !made.some((directory) => directory.startsWith(`${path}/`)))
      .filter((path) => ifCaptured(() => host.stat(path).type) === 'missing')
      .map((path) => ({
        cause: 'unit-setup-fails',
        reason: `has ${path} in ${setting.key}=, which does not exist`,
        evidence: [setting.source],
        fix: {
          text: `Create ${path}.`,
          steps: [makeDirectory(path)],
          onlyIf: `${path} is meant to be an empty directory`,
          alternatives: [`Write -${path} in ${place(setting.source)}.`],
        },
        missing: path,
      })),
  );
}

/** Conditions on a path outside /run. Of those that start with `|`, any one may hold. */
export async function unmetConditions(context: FactContext, { unit, settings }: Service): Promise<Unmet[]> {
  const keys = PATH_TESTS.flatMap((test) => [`Condition${test}`, `Assert${test}`]);
  const lastReset = settings.findLastIndex(({ key, value }) => /^(?:Condition|Assert)/.test(key) && value === '');
  const conditions = keys.flatMap((one) => listSetting(settings.slice(lastReset + 1), 'Unit', one));
  const unmet: Unmet[] = [];
  for (const { key, value, source } of conditions) {
    const [, negated, path] = /^(!?)(\/(?!run\/|var\/run\/)[^%]*)$/.exec(value) ?? [];
    const type = path && ifCaptured(() => context.host.stat(path).type);
    if (!path || !type) continue;
    const isUnmet = negated ? type !== 'missing' && key.endsWith('PathExists') : type === 'missing';
    if (!isUnmet || (await unseenWriter(context, { unit }, path))) continue;
    const text = `${negated ? 'If the service is meant to run now, remove' : 'Restore'} ${path}.`;
    unmet.push({
      cause: 'unit-condition-unmet',
      reason: `has ${key}=${value}, ${negated ? 'and that path exists' : 'which does not exist'}`,
      evidence: [source],
      fix: {
        text,
        ...(negated && { steps: [remove(path)], onlyIf: `whoever made ${path} is done with it` }),
        alternatives: [`Remove ${key}= from ${place(source)}.`],
      },
      missing: negated ? undefined : path,
    });
  }
  return unmet;
}
