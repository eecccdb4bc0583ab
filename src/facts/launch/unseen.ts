// The one rule for what is not there: it is missing only if nothing that the agent cannot follow may yet bring it.

import { posix } from 'node:path';
import { type Host, ifSeen } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import { attempt, type FactContext, factFamily, optional } from '../fact.ts';
import { Budget, OverBudget } from '../shell/budget.ts';
import { extensionBringing, isSwitchedOff } from '../system/extensions.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { dropInFiles } from '../systemd/unit.ts';
import { type Preparation, writesFirst } from './preparations.ts';
import { commandsRunBy } from './systemd-setup.ts';
import { comingCommand, hasHadItsTurn, scriptWriter, unitsJustBefore, type Writer } from './writers.ts';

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
const TMPFILES = ['/etc/tmpfiles.d', '/usr/local/lib/tmpfiles.d', '/usr/lib/tmpfiles.d'];

/** What the units just before this one do. On a live host, one that has had its turn and does not run again is left out. */
export const earlierPreparations = factFamily(async (context, name): Promise<Preparation[]> => {
  const { get } = context;
  const budget = new Budget();
  const all: Preparation[][] = [];
  for (const service of await unitsJustBefore(context, name)) {
    if (await hasHadItsTurn(context, service.unit.name)) continue;
    const { value, gap } = await get(attempt(() => commandsRunBy(context, service, budget)));
    const source = { path: service.unit.path ?? service.unit.name };
    all.push(
      value ?? (gap instanceof OverBudget ? [{ program: '', args: [], folder: '/', source, unread: true }] : []),
    );
  }
  return all.flat();
});

/** What may yet make the missing `path` before the daemon needs it. */
export async function unseenMaker(
  { host, get }: FactContext,
  starting: Starting,
  path: string,
): Promise<Evidence | undefined> {
  const earlier = (await get(optional(earlierPreparations(starting.unit.name)))) ?? [];
  const before = { preparations: [...(starting.preparations ?? []), ...earlier] };
  const extension = extensionBringing(host, path);
  return (
    writesFirst(before, path)?.source ??
    ifSeen(() => scriptWriter(host, before, path)) ??
    before.preparations.find(mayDoAnything)?.source ??
    (extension ? { path: extension } : ifSeen(() => madeAtBoot(host, path)))
  );
}

/** The same for a file that is no program. Any earlier unit that so much as names it may well write it. */
export async function unseenWriter(
  context: FactContext,
  starting: Starting,
  path: string,
): Promise<Evidence | undefined> {
  return (
    (await unseenMaker(context, starting, path)) ?? (await comingCommand(context, starting.unit.name, path))?.source
  );
}

/** The same for any file in `directory`, with the words of the command where it names that directory. */
export async function unseenFiller(
  context: FactContext,
  starting: Starting,
  directory: string,
): Promise<Writer | undefined> {
  const command = await comingCommand(context, starting.unit.name, directory);
  const source = command ? undefined : await unseenMaker(context, starting, `${directory}/any`);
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

/** The line with which systemd-tmpfiles makes it, or copies or links a directory above it. */
function madeAtBoot(host: Host, path: string): Evidence | undefined {
  return (isSwitchedOff(host) ? dropInFiles(host, TMPFILES) : [])
    .flatMap((file) => optionalLines(host, file))
    .find(({ text }) => {
      const [type = '', made] = text.split(/\s+/);
      return made === path ? /^[CLdDfF]/.test(type) : /^[CL]/.test(type) && path.startsWith(`${made}/`);
    });
}
