import { type FactContext, factFamily, optional } from '../fact.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { runsFirst } from '../launch/preparations.ts';
import { startupOf } from '../launch/startup.ts';
import { dependenciesOf, enabledUnits, PULLS_IN } from '../systemd/unit.ts';

const MOST_UNITS_VISITED = 500;

async function reaches({ get }: FactContext, from: readonly string[], unit: string): Promise<boolean> {
  const started = new Set(from);
  for (const name of started) {
    if (started.has(unit) || started.size > MOST_UNITS_VISITED) break;
    for (const one of (await get(optional(dependenciesOf(name)))) ?? [])
      if (PULLS_IN.includes(one.kind)) started.add(one.name);
  }
  return started.has(unit);
}

/** Starting the kubelet starts this unit too. */
export const startsWithKubelet = factFamily(async (context, unit: string): Promise<boolean> => {
  const startup = await context.get(optional(startupOf(await context.get(kubeletUnit))));
  const named = new RegExp(`^${unit.replace('.', '(?:\\.')})?$`);
  return (
    Boolean(startup && runsFirst(startup, 'systemctl', named)) ||
    reaches(context, [await context.get(kubeletUnit)], unit)
  );
});

/** It is enabled, or a service or socket that is enabled pulls it in. */
export const startsAtBoot = factFamily(async (context, unit: string): Promise<boolean> => {
  const enabled = await context.get(enabledUnits);
  const roots = [...enabled].filter((name) => /\.(?:service|socket)$/.test(name) && !name.startsWith('systemd-'));
  return enabled.has(unit) || (await context.get(startsWithKubelet(unit))) || reaches(context, roots, unit);
});

/** The socket unit that goes with a service. */
export function socketUnitOf(service: string): string {
  return service.replace(/\.service$/, '.socket');
}

/** Where it does and that unit is missing, `units` reports it. */
export const requiresSocketUnit = factFamily(
  async ({ get }, service: string): Promise<boolean> =>
    (await get(dependenciesOf(service))).some(
      ({ kind, name }) => kind === 'Requires' && name === socketUnitOf(service),
    ),
);
