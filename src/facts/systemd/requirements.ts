import { posix } from 'node:path';
import { exists, type Host, ifCaptured } from '../../host/host.ts';
import { shellQuote } from '../../model/text.ts';
import { type FactContext, optional } from '../fact.ts';
import { earlierWriter } from '../launch/writers.ts';
import { fstabEntries, unitOfPath } from '../system/fstab.ts';
import { mounts } from '../system/mounts.ts';
import type { Refusal, Service } from './service.ts';
import { dependenciesOf, lastSetting, listSetting, unitFolders, unitNamed } from './unit.ts';

/** systemd enters the working directory before it runs any command, so no ExecStartPre= can make it. */
export function folderRefusals(host: Host, { settings }: Service): Refusal[] {
  const setting = lastSetting(settings, 'Service', 'WorkingDirectory');
  if (!setting || !/^\/[^%]*$/.test(setting.value)) return [];
  if (settings.some(({ key }) => /^(?:Runtime|State|Cache|Logs|Configuration|Root)Directory$|^RootImage$/.test(key)))
    return [];
  const { value: path, source } = setting;
  const entry = ifCaptured(() => host.stat(path));
  if (!entry || entry.type === 'directory') return [];
  const problem = entry.type === 'missing' ? entry.problem : 'is no folder';
  const reason = `has the WorkingDirectory ${path}, which ${problem}`;
  return [{ reason, evidence: [source], fix: `Make the folder ${path}.`, commands: [`mkdir -p ${shellQuote(path)}`] }];
}

/** systemd opens these files before it runs any command, and makes no folder for them. */
export function outputRefusals(host: Host, { settings }: Service): Refusal[] {
  if (settings.some(({ key }) => /^(?:Runtime|State|Cache|Logs)Directory$/.test(key))) return [];
  return ['StandardOutput', 'StandardError']
    .flatMap((key): Refusal[] => {
      const setting = lastSetting(settings, 'Service', key);
      const path = /^(?:file|append|truncate):(\/(?!(?:var\/)?run\/)[^%]*)$/.exec(setting?.value ?? '')?.[1];
      if (!setting || !path) return [];
      const folder = posix.dirname(path);
      // A bundle often leaves out the logs, or the whole tree that they lie in.
      const [own, above] = [folder, posix.dirname(folder)].map((one) => ifCaptured(() => host.stat(one).type));
      if (own !== 'missing' || (!host.live && above !== 'directory')) return [];
      const reason = `has ${key}=${setting.value}, and the folder ${folder} does not exist`;
      return [
        {
          reason,
          evidence: [setting.source],
          fix: `Make the folder ${folder}.`,
          commands: [`mkdir -p ${shellQuote(folder)}`],
        },
      ];
    })
    .slice(0, 1);
}

export const BINDING = ['Requires', 'Requisite', 'BindsTo'];
const PATH_TESTS = ['PathExists', 'PathIsDirectory', 'FileNotEmpty', 'FileIsExecutable'];

/** Conditions on a path outside /run. Of those that start with `|`, any one may hold. */
export async function conditionRefusals(context: FactContext, { unit, settings }: Service): Promise<Refusal[]> {
  const keys = PATH_TESTS.flatMap((test) => [`Condition${test}`, `Assert${test}`]);
  const lastReset = settings.findLastIndex(({ key, value }) => /^(?:Condition|Assert)/.test(key) && value === '');
  const conditions = keys.flatMap((one) => listSetting(settings.slice(lastReset + 1), 'Unit', one));
  const refusals: Refusal[] = [];
  for (const { key, value, source } of conditions) {
    const [, negated, path] = /^(!?)(\/(?!run\/|var\/run\/)[^%]*)$/.exec(value) ?? [];
    const type = path && ifCaptured(() => context.host.stat(path).type);
    if (!path || !type) continue;
    const isUnmet = negated ? type !== 'missing' && key.endsWith('PathExists') : type === 'missing';
    if (!isUnmet || (await earlierWriter(context, unit.name, path))) continue;
    refusals.push({
      reason: `has ${key}=${value}, ${negated ? 'and that path exists' : 'which does not exist'}`,
      evidence: [source],
      fix: `${negated ? 'If the service is meant to run now, remove' : 'Restore'} ${path}, or remove that line.`,
    });
  }
  return refusals;
}

/** systemd makes a mount unit from a unit file, a line of /etc/fstab, or a mount that is there. */
export async function mountRefusals({ host, get }: FactContext, name: string): Promise<Refusal[]> {
  const required = (await get(dependenciesOf(name))).filter(
    ({ kind, name: other }) => BINDING.includes(kind) && /^\w.*\.mount$/.test(other),
  );
  const table = required.length > 0 ? await get(optional(mounts)) : undefined;
  if (!table || !ifCaptured(() => exists(host, '/etc/fstab'))) return [];
  const known = new Set([...table.all, ...fstabEntries(host)].map(({ point }) => unitOfPath(point, 'mount')));
  const units = await Promise.all(required.map((one) => get(optional(unitNamed(one.name)))));
  return required
    .filter((one, at) => units[at]?.state === 'missing' && !known.has(one.name))
    .map(({ name: other, source }) => ({
      reason: `requires ${other}, which has no unit file and no line in /etc/fstab`,
      evidence: [source],
      fix: `Put that mount back in /etc/fstab. If this node no longer has it, remove ${other} from ${source.path}.`,
    }));
}

/** A required unit that is missing or masked fails the start job. Faults of the units in `reviewed` are reported there. */
export async function dependencyRefusals(
  { host, get }: FactContext,
  name: string,
  reviewed: readonly string[],
): Promise<Refusal[]> {
  // Generators write services at each boot, and a disk that is not running does not show them.
  const seesGenerated = host.live || (await get(unitFolders)).some(({ path }) => path.startsWith('/run/'));
  const refusals: Refusal[] = [];
  for (const { kind, name: other, source } of await get(dependenciesOf(name))) {
    if (!BINDING.includes(kind) || !/^[\w.:-]+\.(?:service|socket)$/.test(other)) continue;
    const state = (await get(optional(unitNamed(other))))?.state;
    const initScript = ifCaptured(() => host.stat(`/etc/init.d/${other.replace(/\.service$/, '')}`).type) === 'file';
    const missing =
      state === 'missing' && !initScript && (seesGenerated || /^(?:docker|containerd|crio|cri-)/.test(other));
    if (!missing && (state !== 'masked' || reviewed.includes(other))) continue;
    const fix = `${missing ? 'Install' : 'Unmask'} ${other}. If this node no longer uses it, remove it from ${source.path}.`;
    refusals.push({
      reason: `requires ${other}, which is ${missing ? 'not installed' : 'masked'}`,
      evidence: [source],
      fix,
    });
  }
  return refusals;
}
