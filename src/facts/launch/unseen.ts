// The one rule for what is not there: it is missing only if nothing that the agent cannot follow may yet bring it.

import { posix } from 'node:path';
import { isGlob, matchesGlob } from '../../host/glob.ts';
import { exists, ifSeen } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import { attempt, type FactContext, factFamily, optional } from '../fact.ts';
import { Budget, OverBudget } from '../shell/budget.ts';
import { isOpaque } from '../syntax/argument.ts';
import type { Service } from '../systemd/service.ts';
import { broughtByBoot } from './boot.ts';
import { bringsFirst, chmodsFirst, type Preparation, writesFirst } from './preparations.ts';
import { commandsRunBy } from './systemd-setup.ts';
import {
  comingCommand,
  hasHadItsTurn,
  scriptWriter,
  unitsJustBefore,
  unitsLongBefore,
  type Writer,
} from './writers.ts';

/** A service, and what it runs before its daemon. */
export interface Starting {
  unit: { name: string };
  /** Left out for what is needed before its first command. */
  preparations?: readonly Preparation[];
}

/** Where a site puts programs of its own. */
const SITE_PROGRAM = /^\/(?:usr\/local|var\/usrlocal|opt|var\/opt|home|srv)\//;
/** These write no file that they are not told to. */
const PLAIN_TOOLS = /^(?:kube(?:let|ctl).*|crictl|ctr|crio|containerd.*|docker.*|runc|etcd.*|jq|yq|helm)$/;
/** Sites name units after these, and distributions have daemons for them. */
const SYSTEM_TOOLS = /^(?:swap|sysctl|mod|u?mount|mkdir|ip|nft|eth|sleep|rpc|chrony|ntp|nm-|hostname|ostree|bash|sh$)/;
const MOST_OPERANDS = 8;

/** `near` is the units that it waits for itself. */
export type Reach = 'near' | 'far';

/** What the units just before this one do. On a live host, one that has had its turn and does not run again is left out. */
export const earlierPreparations = factFamily(async (context, name) =>
  preparationsOf(context, await unitsJustBefore(context, name)),
);

const earliestPreparations = factFamily(async (context, name) =>
  preparationsOf(context, await unitsLongBefore(context, name)),
);

async function preparationsOf(context: FactContext, services: readonly Service[]): Promise<Preparation[]> {
  const budget = new Budget(context.host);
  const all: Preparation[][] = [];
  for (const service of services) {
    if (await hasHadItsTurn(context, service.unit.name)) continue;
    const { value, gap } = await context.get(attempt(() => commandsRunBy(context, service, budget)));
    const source = { path: service.unit.path ?? service.unit.name };
    all.push(
      value ?? (gap instanceof OverBudget ? [{ program: '', args: [], folder: '/', source, unread: true }] : []),
    );
  }
  return all.flat();
}

/** What runs before the daemon. The far units are many, so they are read only for something that the daemon cannot do without. */
async function allBefore(
  { get }: FactContext,
  { unit, preparations = [] }: Starting,
  reach: Reach,
): Promise<{ preparations: Preparation[] }> {
  const facts = [earlierPreparations, ...(reach === 'far' ? [earliestPreparations] : [])];
  const earlier = await Promise.all(facts.map((fact) => get(optional(fact(unit.name)))));
  return { preparations: [...preparations, ...earlier.flatMap((some) => some ?? [])] };
}

/** What may yet make the missing `path` before the daemon needs it. */
export async function unseenMaker(
  context: FactContext,
  starting: Starting,
  path: string,
  reach: Reach = 'far',
): Promise<Evidence | undefined> {
  const { host } = context;
  const before = await allBefore(context, starting, reach);
  return (
    bringsFirst(before, path)?.source ??
    ifSeen(() => scriptWriter(host, before, path)) ??
    before.preparations.find(mayDoAnything)?.source ??
    broughtByBoot(host, path)
  );
}

/**
 * The same for a file that is no program. Any earlier unit that so much as names it may well write it, and so may a
 * package's compiled program that has a unit of its own for the purpose.
 */
export async function unseenWriter(
  context: FactContext,
  starting: Starting,
  path: string,
): Promise<Evidence | undefined> {
  return (
    (await unseenMaker(context, starting, path)) ??
    (await comingCommand(context, starting.unit.name, path))?.source ??
    (await allBefore(context, starting, 'near')).preparations.find(setsUpNode)?.source
  );
}

/** What may yet make the program at `path` executable. */
export async function unseenChmod(
  context: FactContext,
  starting: Starting,
  path: string,
): Promise<Evidence | undefined> {
  return chmodsFirst(await allBefore(context, starting, 'far'), path)?.source;
}

/** What will write a file that `pattern` matches, and that is not there yet. */
export async function unseenDropIn(
  context: FactContext,
  starting: Starting,
  pattern: string,
): Promise<Evidence | undefined> {
  const { host } = context;
  const directory = posix.dirname(pattern);
  const isEmpty = ifSeen(() => host.list(directory).length) === 0;
  const { preparations } = await allBefore(context, starting, 'near');
  return preparations.find((one) => {
    const writes = (path: string): boolean => Boolean(writesFirst({ preparations: [one] }, path));
    const files = one.args.slice(-MOST_OPERANDS).map((word) => posix.join(directory, posix.basename(word)));
    const isAwaited = (path: string): boolean =>
      matchesGlob(pattern, path) &&
      writes(path) &&
      !isOpaque(path) &&
      !isGlob(path) &&
      ifSeen(() => exists(host, path)) === false;
    return files.some(isAwaited) || (isEmpty && writes(pattern));
  })?.source;
}

/** The same for any file in `directory`, with the words of the command where it names that directory. */
export async function unseenFiller(
  context: FactContext,
  starting: Starting,
  directory: string,
): Promise<Writer | undefined> {
  const command = await comingCommand(context, starting.unit.name, directory);
  const source = command ? undefined : await unseenMaker(context, starting, `${directory}/any`, 'near');
  return command ?? (source && { words: [], source });
}

/** Throws CannotLook unless the kubelet's file `path`, which is not there, is sure to stay away. */
export async function requireNoWriter(context: FactContext, starting: Starting, path: string): Promise<void> {
  const writer = await unseenWriter(context, starting, path);
  if (writer) throw new CannotLook(`${path} is only written as the kubelet starts (${place(writer)})`);
}

/** The same for a program, which is sought in each of `places`. */
export async function requireNoInstaller(
  context: FactContext,
  starting: Starting,
  places: readonly string[],
): Promise<void> {
  for (const path of places) {
    const maker = await unseenMaker(context, starting, path);
    if (maker)
      throw new CannotLook(
        `${posix.basename(path)} may be put in place before ${starting.unit.name} starts (${place(maker)})`,
      );
  }
}

function mayDoAnything({ compiled = '', unread }: Preparation): boolean {
  return unread ?? (SITE_PROGRAM.test(compiled) && !PLAIN_TOOLS.test(posix.basename(compiled)));
}

/** As nodeadm-config.service runs nodeadm. */
function setsUpNode({ compiled = '', program, ofHelper, source }: Preparation): boolean {
  const isOwnUnit = ofHelper && posix.basename(source.path).startsWith(program);
  return (
    Boolean(isOwnUnit) && compiled.startsWith('/usr/bin/') && !PLAIN_TOOLS.test(program) && !SYSTEM_TOOLS.test(program)
  );
}
