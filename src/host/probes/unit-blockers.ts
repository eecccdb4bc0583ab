import { CannotLook } from '../../model/errors.ts';
import type { Probe } from '../host.ts';
import { askProgram } from '../run-program.ts';

/** A unit that another starts after, and that is not through. */
export interface Blocker {
  unit: string;
  /** `absent` is a device that is not there. */
  state: 'failed' | 'starting' | 'absent';
  /** Its failure fails the start. */
  required: boolean;
  /** The units in between, from the one that waits. */
  through: string[];
  result: string;
  /** Its unit file, and the programs that it runs. */
  files: string[];
  /** Milliseconds from boot to when it began to start, and from then to now. */
  sinceMs: number;
  waitedMs: number;
  /** systemd will end the wait by itself. */
  timesOut: boolean;
}

interface Reached {
  unit: string;
  required: boolean;
  /** The unit before it pulls it in, and is not just ordered after it. */
  wanted: boolean;
  through: string[];
}

type Shown = (property: string) => string;
export type Show = (units: readonly string[]) => Promise<Shown[]>;

const PROPERTIES =
  'ActiveState,SubState,Result,Job,After,Requires,Requisite,BindsTo,Wants,FragmentPath,ExecStart,InactiveExitTimestampMonotonic,TimeoutStartUSec';
const SYSINIT = 'sysinit.target';
/** Every service comes after these. Once they are reached, what failed on the way is not the node's business. */
const EARLY_BOOT = [SYSINIT, 'basic.target'];
const MOST_LEVELS = 10;
const MOST_UNITS = 500;

/** Follows a unit's order, as the running systemd has it, to the units that have failed or are still starting. */
export const unitBlockers: Probe<string, Blocker[]> = {
  id: 'unit-blockers',
  run: (unit, signal) =>
    blockersOf(unit, Number(process.hrtime.bigint() / 1_000_000n), async (units) => {
      const args = ['show', `--property=${PROPERTIES}`, '--', ...units];
      const { exitCode, stdout, stderr, trouble } = await askProgram({ program: 'systemctl', args }, signal);
      if (exitCode !== 0) throw new CannotLook(`systemctl ${trouble ?? `failed: ${stderr.trim()}`}`);
      return stdout.split('\n\n').map((block) => (name) => new RegExp(`^${name}=(.*)$`, 'm').exec(block)?.[1] ?? '');
    }),
};

export async function blockersOf(first: string, nowMs: number, show: Show): Promise<Blocker[]> {
  const found = new Map<string, Blocker>();
  // A unit is looked at again only if a way is found on which it is required.
  const visited = new Map([[first, true]]);
  let level: Reached[] = [{ unit: first, required: true, wanted: true, through: [] }];
  let isQueued = false;
  const known = new Map<string, Shown | undefined>();
  for (let depth = 0; depth < MOST_LEVELS && level.length > 0; depth++) {
    // Each call is a process, so the first also asks for the target that every service comes after.
    const asked = [...new Set([...level.map(({ unit }) => unit), SYSINIT])].filter((unit) => !known.has(unit));
    const states = asked.length > 0 ? await show(asked) : [];
    for (const [index, unit] of asked.entries()) known.set(unit, states[index]);
    const next: Reached[] = [];
    for (const reached of level) {
      const shown = known.get(reached.unit) ?? (() => '');
      if (depth === 0) isQueued = hasJob(shown);
      const state = depth === 0 ? undefined : stateOf(reached, shown, isQueued);
      if (state) found.set(reached.unit, blockerOf(reached, state, shown, nowMs));
      else if (leadsFurther(reached, shown)) next.push(...before(reached, shown, depth === 0));
    }
    level = next
      // A slice neither fails nor waits.
      .filter(({ unit, wanted }) => (wanted || isQueued) && !unit.endsWith('.slice'))
      .sort((a, b) => Number(b.required) - Number(a.required) || Number(b.wanted) - Number(a.wanted))
      .filter(({ unit, required }) => {
        if (visited.size >= MOST_UNITS || visited.get(unit) || (visited.has(unit) && !required)) return false;
        return visited.set(unit, required);
      });
  }
  return [...found.values()];
}

function hasJob(shown: Shown): boolean {
  return Number.parseInt(shown('Job'), 10) > 0;
}

function stateOf({ unit, required, wanted }: Reached, shown: Shown, isQueued: boolean): Blocker['state'] | undefined {
  const active = shown('ActiveState');
  if (shown('SubState').startsWith('auto-restart') || (active === 'failed' && !hasJob(shown)))
    return wanted && shown('Result') !== 'success' ? 'failed' : undefined;
  if (active === 'activating') return isQueued && hasJob(shown) ? 'starting' : undefined;
  return unit.endsWith('.device') && active === 'inactive' && required && !hasJob(shown) ? 'absent' : undefined;
}

function leadsFurther({ unit, wanted }: Reached, shown: Shown): boolean {
  if (hasJob(shown)) return true;
  return wanted && (shown('ActiveState') !== 'active' || (unit.endsWith('.target') && !EARLY_BOOT.includes(unit)));
}

function before({ unit, required, through }: Reached, shown: Shown, isFirst: boolean): Reached[] {
  // systemctl quotes a name that holds a backslash, as those of mounts and devices do.
  const names = (property: string): string[] =>
    (shown(property).match(/\S+/g) ?? []).map((name) => name.replace(/^"|"$/g, '').replaceAll('\\\\', '\\'));
  const binding = new Set(['Requires', 'Requisite', 'BindsTo'].flatMap(names));
  const wants = new Set(names('Wants'));
  const binds = required && (isFirst || shown('ActiveState') !== 'active');
  return names('After').map((other) => ({
    unit: other,
    required: binds && binding.has(other),
    wanted: binding.has(other) || wants.has(other),
    through: isFirst ? [] : [...through, unit],
  }));
}

function blockerOf({ unit, required, through }: Reached, state: Blocker['state'], shown: Shown, now: number): Blocker {
  const sinceMs = Math.floor(Number(shown('InactiveExitTimestampMonotonic')) / 1000);
  const commandPaths = shown('ExecStart').match(/(?<=[ =])\/[\w./@-]+/g) ?? [];
  return {
    unit,
    state,
    required,
    through,
    result: shown('Result'),
    files: [...new Set([shown('FragmentPath'), ...commandPaths.slice(0, 3)])].filter(Boolean),
    sinceMs,
    waitedMs: now - sinceMs,
    timesOut: !['infinity', '0'].includes(shown('TimeoutStartUSec')),
  };
}
