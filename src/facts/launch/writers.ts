import { type Digest, type Host, ifCaptured } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { LIMITS } from '../../model/limits.ts';
import { type FactContext, optional } from '../fact.ts';
import { type Service, serviceNamed } from '../systemd/service.ts';
import { unitState } from '../systemd/state.ts';
import { dependenciesOf, enabledUnits, lastSetting, unitFolders } from '../systemd/unit.ts';
import type { Trail } from './follow.ts';
import { INTERPRETER } from './operands.ts';

const UNITS_TO_VISIT = 100;
const STOCK_TARGET = /^(?:network|local-fs|remote-fs|sysinit|basic|multi-user|time-|nss-)/;

export interface Writer {
  words: string[];
  source: Evidence;
}

/** The command of a unit that starts before `name` and mentions `path`, itself or in its script. It may well write it. */
export async function earlierWriter(context: FactContext, name: string, path: string): Promise<Evidence | undefined> {
  return (await commandMentioning(context, name, path, await orderedBefore(context, name)))?.source;
}

/** The same, with the command's words, among the units that will still run. */
export async function comingCommand(context: FactContext, name: string, path: string): Promise<Writer | undefined> {
  return commandMentioning(context, name, path, await orderedBefore(context, name), hasHadItsTurn);
}

/** A oneshot that stays active is not run again before the next boot. */
export async function hasHadItsTurn({ get }: FactContext, unit: string): Promise<boolean> {
  return (await get(optional(unitState(unit))))?.sub === 'exited';
}

/** The same, among the units that `name` itself depends on. */
export async function awaitedWriter(context: FactContext, name: string, path: string): Promise<Evidence | undefined> {
  return (await commandMentioning(context, name, path, []))?.source;
}

async function commandMentioning(
  context: FactContext,
  name: string,
  path: string,
  others: readonly string[],
  isLeftOut?: typeof hasHadItsTurn,
): Promise<Writer | undefined> {
  const { host, get } = context;
  const units = new Set([name, ...others]);
  for (const unit of units) {
    if (units.size > UNITS_TO_VISIT) break;
    const dependencies = await get(dependenciesOf(unit)).catch(() => []);
    for (const dependency of dependencies) if (dependency.kind !== 'Before') units.add(dependency.name);
    const service = unit === name ? undefined : await get(serviceNamed(unit)).catch(() => undefined);
    const commands = [...(service?.before ?? []), ...(service?.start ?? [])];
    const writer = commands.find(({ program, args }) =>
      [program, ...args].some(({ value }) => mentions(host, value, path)),
    );
    if (writer && !(await isLeftOut?.(context, unit)))
      return { words: [writer.program, ...writer.args].map(({ value }) => value), source: writer.source };
  }
  return undefined;
}

/** Daemons and the system's own units, which write nothing for a node's services. */
const WRITES_NOTHING =
  /^(?:(?:containerd|crio|docker|cri-docker|kubelet|firewalld|dbus|rpc-statd|NetworkManager)\.|systemd-|kubelet-preflight)/;

/** The services that `name` waits for, itself or through a target of the site's or the installer's own. */
export async function unitsJustBefore(context: FactContext, name: string): Promise<Service[]> {
  return servicesAmong(context, name, await awaitedBy(context, name, await ownServices(context)));
}

/** The further oneshots: those that these wait for in turn, and a package's that put themselves first. It reads many units. */
export async function unitsLongBefore(context: FactContext, name: string): Promise<Service[]> {
  const enabled = [...(await context.get(enabledUnits))].filter(
    (one) => one.endsWith('.service') && !WRITES_NOTHING.test(one),
  );
  const names = new Set([name]);
  for (const one of names) {
    if (names.size > UNITS_TO_VISIT) break;
    if (one.startsWith('systemd-')) continue;
    for (const earlier of await awaitedBy(context, one, enabled.slice(0, 2 * UNITS_TO_VISIT))) names.add(earlier);
  }
  for (const { unit } of await unitsJustBefore(context, name)) names.delete(unit.name);
  const services = await servicesAmong(context, name, [...names]);
  return services.filter(({ settings }) => lastSetting(settings, 'Service', 'Type')?.value === 'oneshot');
}

/** `others` are asked whether they put themselves first. */
async function awaitedBy(context: FactContext, name: string, others: readonly string[]): Promise<string[]> {
  const { get } = context;
  const named = async (unit: string, kinds: readonly string[]): Promise<string[]> =>
    ((await get(optional(dependenciesOf(unit)))) ?? []).flatMap((one) => (kinds.includes(one.kind) ? one.name : []));
  const direct = await named(name, ['After']);
  const targets = direct.filter((one) => one.endsWith('.target') && !STOCK_TARGET.test(one));
  const pulled = await Promise.all(targets.map((one) => named(one, ['After', 'Requires', 'Wants'])));
  const wanted: string[] = [];
  for (const one of await named(name, ['Requires', 'Wants']))
    if ((await named(one, ['Before'])).includes(name)) wanted.push(one);
  const all = [...direct, ...pulled.flat(), ...wanted, ...(await orderedBefore(context, name, others))];
  return [...new Set(all)].filter((one) => one.endsWith('.service'));
}

async function servicesAmong({ get }: FactContext, name: string, names: readonly string[]): Promise<Service[]> {
  const chosen = names.filter((one) => one !== name && !WRITES_NOTHING.test(one)).slice(0, UNITS_TO_VISIT);
  const services = await Promise.all(chosen.map((one) => get(optional(serviceNamed(one)))));
  return services.flatMap((one) => (one?.unit.state === 'found' ? one : []));
}

/** The site's own enabled services. */
async function ownServices({ get }: FactContext): Promise<string[]> {
  const [enabled, folders] = await Promise.all([get(enabledUnits), get(unitFolders)]);
  const own = folders.find(({ path }) => path === '/etc/systemd/system')?.names ?? [];
  return [...own].filter((one) => one.endsWith('.service') && enabled.has(one)).slice(0, UNITS_TO_VISIT / 2);
}

/** Those that put themselves first, of which the unit `name` says nothing. */
async function orderedBefore(context: FactContext, name: string, among?: readonly string[]): Promise<string[]> {
  const services = among ?? (await ownServices(context));
  const orders = await Promise.all(services.map((one) => context.get(optional(dependenciesOf(one)))));
  return services.filter((_, at) => orders[at]?.some((one) => one.kind === 'Before' && one.name === name));
}

/** The preparation whose script, in a language that the agent does not follow, mentions `path`. */
export function scriptWriter(
  host: Host,
  { preparations }: Pick<Trail, 'preparations'>,
  path: string,
): Evidence | undefined {
  return preparations.find(({ program, args, script }) =>
    (INTERPRETER.test(program) ? args : [script ?? '']).some((word) => word !== path && mentions(host, word, path)),
  )?.source;
}

export function mentions(host: Host, word: string, path: string): boolean {
  if (word.includes(path)) return true;
  const entry = word.startsWith('/') ? ifCaptured(() => host.stat(word)) : undefined;
  return (
    entry?.type === 'file' &&
    entry.size < LIMITS.wrapperValueLength &&
    host.digest(scriptMentions, { script: word, path })
  );
}

const scriptMentions: Digest<{ script: string; path: string }, boolean> = {
  id: 'script-mentions',
  compute: (files, { script, path }) => Boolean(files.read(script).text?.includes(path)),
};
