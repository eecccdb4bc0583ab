import { type FactContext, optional } from '../../facts/fact.ts';
import { writesFirst } from '../../facts/launch/preparations.ts';
import { type Startup, startupOf } from '../../facts/launch/startup.ts';
import { unseenWriter } from '../../facts/launch/unseen.ts';
import { fstabEntries, unitOfPath } from '../../facts/system/fstab.ts';
import { mounts } from '../../facts/system/mounts.ts';
import type { Service } from '../../facts/systemd/service.ts';
import { unitState } from '../../facts/systemd/state.ts';
import {
  type Dependency,
  dependenciesOf,
  lastSetting,
  unitFolders,
  unitNamed,
  waitsFor,
} from '../../facts/systemd/unit.ts';
import { exists, ifCaptured } from '../../host/host.ts';
import type { Fix } from '../../model/fix.ts';
import { wordFault } from '../programs/fault.ts';
import { loadFailure } from './loading.ts';
import type { Unmet } from './problem.ts';

const BINDING = ['Requires', 'Requisite', 'BindsTo'];
/** A service of any other type counts as started before systemd finds that its program cannot run. */
const WAITS_FOR_PROGRAM = /^(?:oneshot|exec|forking|dbus|notify(?:-reload)?)$/;

/** The units that `name` requires, and that fail its start. Faults of the units in `reviewed` are reported there. */
export async function unmetDependencies(
  context: FactContext,
  name: string,
  reviewed: readonly string[],
): Promise<Unmet[]> {
  const required = (await context.get(dependenciesOf(name))).filter(({ kind }) => BINDING.includes(kind));
  const unmet: Unmet[] = [];
  for (const dependency of new Map(required.map((one) => [one.name, one])).values()) {
    const { name: other, source } = dependency;
    const isReviewed = reviewed.includes(other);
    const found =
      (await absence(context, dependency, isReviewed)) ??
      (isReviewed ? undefined : await context.get(optional(() => failure(context, name, other))));
    if (!found) continue;
    const alternatives = [
      ...(found.fix.alternatives ?? []),
      `If this node no longer uses ${other}, remove it from ${source.path}.`,
    ];
    unmet.push({
      cause: found.cause === 'unit-missing' ? found.cause : 'required-unit-failed',
      reason: `requires ${other}, which ${found.reason}`,
      evidence: [...found.evidence, source],
      fix: { ...found.fix, alternatives },
    });
  }
  return unmet;
}

async function absence(
  { host, get }: FactContext,
  { name }: Dependency,
  isReviewed: boolean,
): Promise<Unmet | undefined> {
  const isMount = /^\w.*\.mount$/.test(name);
  if (!isMount && !/^[\w.:-]+\.(?:service|socket)$/.test(name)) return undefined;
  const absent = (reason: string, fix: Fix): Unmet => ({ cause: 'unit-missing', reason, evidence: [], fix });
  const state = (await get(optional(unitNamed(name))))?.state;
  if (state === 'masked' && !isMount && !isReviewed)
    return { ...absent('is masked', { text: `Unmask ${name}.` }), cause: 'unit-refused' };
  if (state !== 'missing') return undefined;
  if (isMount) {
    // systemd also makes a mount unit from a line of /etc/fstab, or from a mount that is there.
    const table = await get(optional(mounts));
    if (!table || !ifCaptured(() => exists(host, '/etc/fstab'))) return undefined;
    if ([...table.all, ...fstabEntries(host)].some(({ point }) => unitOfPath(point, 'mount') === name))
      return undefined;
    return absent('has no unit file and no line in /etc/fstab', { text: 'Put that mount back in /etc/fstab.' });
  }
  // Generators write services at each boot, and a disk that is not running does not show them.
  const seesGenerated = host.live || (await get(unitFolders)).some(({ path }) => path.startsWith('/run/'));
  const initScript = ifCaptured(() => host.stat(`/etc/init.d/${name.replace(/\.service$/, '')}`).type) === 'file';
  const isCertain = !initScript && (seesGenerated || /^(?:docker|containerd|crio|cri-)/.test(name));
  return isCertain ? absent('is not installed', { text: `Install ${name}.` }) : undefined;
}

async function failure(context: FactContext, name: string, other: string): Promise<Unmet | undefined> {
  const { get } = context;
  if (!/^[\w.:-]+\.service$/.test(other) || !(await waitsFor(context, name, other))) return undefined;
  const startup = await get(startupOf(other));
  const { start, settings } = startup.service;
  // A unit that has no command to start, or that a condition skips, counts as started.
  if (start.length === 0 || settings.some(({ key }) => /^Condition|^ExecCondition$/.test(key))) return undefined;
  const cause = loadFailure(startup) ?? (await programFailure(context, startup));
  // One that is active is not started again.
  return cause && (await get(optional(unitState(other))))?.active !== 'active' ? cause : undefined;
}

async function programFailure(context: FactContext, startup: Startup): Promise<Unmet | undefined> {
  const named = decisiveWords(startup.service);
  for (const { program, source } of startup.programs) {
    const { fault, name, path = name } = program;
    if (!fault || !named.has(name) || /^\/(?:var\/)?run\//.test(path)) continue;
    const isMended =
      writesFirst(startup, path) ??
      startup.preparations.find((one) => ['chmod', 'mount'].includes(one.program)) ??
      (await unseenWriter(context, startup.service, path));
    if (isMended) continue;
    const { cause, reason, fix = { text: `Restore ${path}.` } } = wordFault(program, fault);
    return { cause, reason: `fails, as its program ${path} ${reason}`, evidence: [source], fix };
  }
  return undefined;
}

/** The words of the commands whose failure fails the start. What their scripts go on to run is not judged. */
function decisiveWords({ settings, before, start }: Service): Set<string> {
  const waits = WAITS_FOR_PROGRAM.test(lastSetting(settings, 'Service', 'Type')?.value ?? '');
  const commands = [...before, ...(waits ? start : [])].filter(({ mayFail }) => !mayFail);
  return new Set(commands.flatMap(({ program, args }) => [program, ...args].map(({ value }) => value)));
}
