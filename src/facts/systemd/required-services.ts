import { wordFault } from '../../faults/programs/fault.ts';
import { type FactContext, optional } from '../fact.ts';
import { writesFirst } from '../launch/preparations.ts';
import { type Startup, startupOf } from '../launch/startup.ts';
import { earlierWriter } from '../launch/writers.ts';
import { BINDING } from './requirements.ts';
import type { Refusal, Service } from './service.ts';
import { unitState } from './state.ts';
import { dependenciesOf, lastSetting, waitsFor } from './unit.ts';

/** A service of any other type counts as started before systemd finds that its program cannot run. */
const WAITS_FOR_PROGRAM = /^(?:oneshot|exec|forking|dbus|notify(?:-reload)?)$/;

/** The services that `name` requires and waits for, and that cannot start. Those in `reviewed` are reported there. */
export async function failingRequirements(
  context: FactContext,
  name: string,
  reviewed: readonly string[],
): Promise<Refusal[]> {
  const required = (await context.get(dependenciesOf(name))).filter(
    ({ kind, name: other }) => BINDING.includes(kind) && /^[\w.:-]+\.service$/.test(other) && !reviewed.includes(other),
  );
  const refusals: Refusal[] = [];
  for (const [other, source] of new Map(required.map((one) => [one.name, one.source]))) {
    const cause = await context.get(optional(() => whyItFails(context, name, other)));
    if (!cause) continue;
    refusals.push({
      reason: `requires ${other}, which ${cause.reason}`,
      evidence: [...cause.evidence, source],
      fix: `${cause.fix} If this node no longer uses ${other}, remove it from ${source.path}.`,
    });
  }
  return refusals;
}

async function whyItFails(context: FactContext, name: string, other: string): Promise<Refusal | undefined> {
  const { get } = context;
  if (!(await waitsFor(context, name, other))) return undefined;
  const startup = await get(startupOf(other));
  const { start, settings } = startup.service;
  // A unit that has no command to start, or that a condition skips, counts as started.
  if (start.length === 0 || settings.some(({ key }) => /^Condition|^ExecCondition$/.test(key))) return undefined;
  const cause = startup.refusal ?? (await programRefusal(context, startup));
  // One that is active is not started again.
  return cause && (await get(optional(unitState(other))))?.active !== 'active' ? cause : undefined;
}

async function programRefusal(context: FactContext, startup: Startup): Promise<Refusal | undefined> {
  const named = decisiveWords(startup.service);
  for (const { program, source } of startup.programs) {
    const { fault, name, path = name } = program;
    if (!fault || !named.has(name) || /^\/(?:var\/)?run\//.test(path)) continue;
    const isMended =
      writesFirst(startup, path) ??
      startup.preparations.find((one) => ['chmod', 'mount'].includes(one.program)) ??
      (await earlierWriter(context, startup.service.unit.name, path));
    if (isMended) continue;
    return {
      reason: `fails, as its program ${path} ${wordFault(program, fault).reason}`,
      evidence: [source],
      fix: wordFault(program, fault).fix?.text ?? `Restore ${path}.`,
    };
  }
  return undefined;
}

/** The words of the commands whose failure fails the start. What their scripts go on to run is not judged. */
function decisiveWords({ settings, before, start }: Service): Set<string> {
  const waits = WAITS_FOR_PROGRAM.test(lastSetting(settings, 'Service', 'Type')?.value ?? '');
  const commands = [...before, ...(waits ? start : [])].filter(({ mayFail }) => !mayFail);
  return new Set(commands.flatMap(({ program, args }) => [program, ...args].map(({ value }) => value)));
}
