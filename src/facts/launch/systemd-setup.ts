import { type FactContext, optional } from '../fact.ts';
import { programFinder } from '../programs/finder.ts';
import { Budget } from '../shell/budget.ts';
import type { UnitSetting } from '../syntax/unit-file.ts';
import { environmentOf } from '../systemd/environment.ts';
import { managedDirectories } from '../systemd/managed-directories.ts';
import { type Service, serviceNamed } from '../systemd/service.ts';
import { dependenciesOf, isOn, lastSetting, listSetting, waitsFor, wordsOf } from '../systemd/unit.ts';
import { Follower } from './follow.ts';
import type { Preparation } from './preparations.ts';

/** What systemd does at each start of a service before its first command, written as the commands that would do it. */
export async function systemdPreparations(context: FactContext, { unit, settings }: Service): Promise<Preparation[]> {
  const as = (program: string, args: string[], { source }: UnitSetting): Preparation => ({
    program,
    args,
    folder: '/',
    source,
  });
  const conflicts = listSetting(settings, 'Unit', 'Conflicts').flatMap((setting) =>
    wordsOf(setting).flatMap((name) => (name.endsWith('.service') ? [as('systemctl', ['stop', name], setting)] : [])),
  );
  const folders = managedDirectories(settings).map(({ path, setting }) => as('mkdir', [path], setting));
  const binds = ['BindPaths', 'BindReadOnlyPaths']
    .flatMap((key) => listSetting(settings, 'Service', key))
    .flatMap((setting) =>
      wordsOf(setting).flatMap((word) => {
        const [from = '', onto] = word.split(':');
        return onto ? [as('>', [onto], setting), as('mount', ['--bind', from, onto], setting)] : [];
      }),
    );
  const budget = new Budget(context.host);
  const helpers = await Promise.all(
    (await helpersOf(context, unit.name)).map((one) =>
      context.get(optional(() => commandsRunBy(context, one, budget))),
    ),
  );
  return [...conflicts, ...helpers.flatMap((preparations) => preparations ?? []), ...folders, ...binds];
}

/** The oneshots that it pulls in and waits for. One with RemainAfterExit= has had its turn, and does not run again. */
async function helpersOf(context: FactContext, name: string): Promise<Service[]> {
  const { get } = context;
  const dependencies = await get(dependenciesOf(name));
  const pulled = dependencies.filter(
    ({ kind, name: other }) => ['Requires', 'Wants'].includes(kind) && other.endsWith('.service'),
  );
  const helpers: Service[] = [];
  for (const other of new Set(pulled.map((one) => one.name))) {
    const service = await get(optional(serviceNamed(other)));
    if (!service || service.refusal || !runsAtEachStart(service)) continue;
    if (await waitsFor(context, name, other)) helpers.push(service);
  }
  return helpers;
}

function runsAtEachStart({ settings }: Service): boolean {
  const setting = (key: string): UnitSetting | undefined => lastSetting(settings, 'Service', key);
  return setting('Type')?.value === 'oneshot' && !isOn(setting('RemainAfterExit'));
}

/** What the commands of a service that is no daemon do. */
export async function commandsRunBy(
  { host, get }: FactContext,
  service: Service,
  budget: Budget,
): Promise<Preparation[]> {
  const { name } = service.unit;
  const [{ variables }, finder] = await Promise.all([get(environmentOf(name)), get(programFinder)]);
  return new Follower(host, finder, name, budget)
    .prepareAll(service, variables)
    .map((one) => ({ ...one, ofHelper: true }));
}
