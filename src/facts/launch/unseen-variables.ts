// Variables that reach a service through systemd itself, and not through its unit.

import { type Host, ifSeen } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type FactContext, optional } from '../fact.ts';
import { type ProgramFinder, programFinder } from '../programs/finder.ts';
import { type Environment, isOpaque, OPAQUE } from '../syntax/argument.ts';
import { isSwitchedOff } from '../system/extensions.ts';
import { expandCommand, variablesIn } from '../systemd/command.ts';
import type { Service } from '../systemd/service.ts';
import type { Preparation } from './preparations.ts';
import { earlierPreparations } from './unseen.ts';
import { mentions } from './writers.ts';

const GENERATORS = ['/run', '/etc', '/usr/local/lib', '/usr/lib'].map(
  (top) => `${top}/systemd/system-environment-generators`,
);
/** A site's own. What they write into /run cannot be seen on a disk that is off. */
const UNIT_GENERATORS = ['/etc', '/usr/local/lib'].map((top) => `${top}/systemd/system-generators`);
/** It only adds /snap/bin to the PATH. */
const STOCK_GENERATOR = 'snapd-env-generator';

const MOST_NAMES = 100;

/** Something that sets variables for all services. */
interface Setter {
  source: Evidence;
  /** Undefined where its names cannot be seen. */
  sets(name: string): boolean | undefined;
}

/** The environment, with an opaque value for each variable that may yet be set for it. A running systemd has told the rest. */
export async function withUnseenVariables(
  context: FactContext,
  { unit, start }: Service,
  environment: Environment,
  own: readonly Preparation[],
): Promise<Environment> {
  const { host, get } = context;
  // `$NAME` on its own is often left unset on purpose. `--flag=${NAME}` hardly ever is.
  const awaited = new Set(
    start.flatMap((one) =>
      expandCommand(one, environment).flatMap(({ variables = [] }) => variables.map(({ name }) => name)),
    ),
  );
  const unset = [...new Set(start.flatMap(variablesIn))].filter((name) => !environment.has(name));
  const asksOthers = !host.live || unset.some((name) => awaited.has(name));
  const commands = [...own, ...((asksOthers && (await get(optional(earlierPreparations(unit.name))))) || [])].filter(
    ({ program, args }) => program === 'systemctl' && args.some((word) => /^(?:set|import)-environment$/.test(word)),
  );
  const setters = [...commands.map(setterOf), ...(host.live ? [] : generators(host, await get(programFinder)))];
  const after = new Map(environment);
  const hasOwnPath = Boolean(environment.get('PATH')?.lines[0]);
  const named = commands.flatMap(namesSet).filter((name) => !isOpaque(name) && !environment.has(name));
  for (const name of new Set([...unset, ...named, ...(hasOwnPath ? [] : ['PATH'])].slice(0, MOST_NAMES))) {
    const setter = setters.find(({ sets }) => sets(name) ?? awaited.has(name));
    const known = name === 'PATH' ? `${environment.get(name)?.value}:` : '';
    if (setter) after.set(name, { value: known + OPAQUE, lines: [setter.source] });
  }
  return after;
}

function namesSet({ args }: Preparation): string[] {
  return args
    .slice(args.findIndex((word) => word.endsWith('-environment')) + 1)
    .map((word) => word.split('=')[0] ?? '');
}

function setterOf(command: Preparation): Setter {
  const names = namesSet(command);
  const areKnown = names.length > 0 && !names.some(isOpaque);
  return { source: command.source, sets: (name) => names.includes(name) || (areKnown ? false : undefined) };
}

function generators(host: Host, finder: ProgramFinder): Setter[] {
  const isCompiled = (path: string): boolean => path.includes('environment-') && finder.find(path).format === 'elf';
  return [...GENERATORS, ...(isSwitchedOff(host) ? UNIT_GENERATORS : [])]
    .flatMap((directory) =>
      (ifSeen(() => host.list(directory)) ?? [])
        .filter((name) => name !== STOCK_GENERATOR)
        .map((name) => `${directory}/${name}`),
    )
    .filter((path) => ifSeen(() => host.readLink(path)) !== '/dev/null')
    .map((path) => ({
      source: { path },
      sets: (name) =>
        (name === 'PATH' && isCompiled(path)) || ifSeen(() => mentions(host, path, `${name}=`)) || undefined,
    }));
}
