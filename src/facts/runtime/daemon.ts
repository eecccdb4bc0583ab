import { posix } from 'node:path';
import { exists, ifSeen } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';
import { place, type Sourced } from '../../model/evidence.ts';
import type { Version, VersionedProgram } from '../../model/version.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { type Launch, launchOf } from '../launch/launch.ts';
import { writesFirst } from '../launch/preparations.ts';
import { unseenDropIn, unseenMaker } from '../launch/unseen.ts';
import type { Program } from '../programs/finder.ts';
import { versionOf } from '../programs/version.ts';
import { flagValues, isOpaque } from '../syntax/argument.ts';
import { unitNamed } from '../systemd/unit.ts';
import { servedVersion } from './served-version.ts';

export type RuntimeKind = Exclude<VersionedProgram, 'kubelet' | 'runc' | 'crun'>;

interface DaemonNames {
  kind: RuntimeKind;
  title: string;
  /** The names that packages give its unit. */
  units: readonly [string, ...string[]];
  program: string;
  socket: string;
  /** The version that it gives over CRI is its own. */
  tellsOwnVersion?: boolean;
}

export interface Daemon extends DaemonNames {
  /** Masked or not. Undefined if it has none. */
  installedUnit: Fact<string | undefined>;
  launch: Fact<Launch>;
  /** Known only where the running daemon can speak for the program on disk. */
  servedVersion: Fact<Version | undefined>;
  version: Fact<Version>;
}

export function defineDaemon(names: DaemonNames): Daemon {
  const installedUnit: Daemon['installedUnit'] = async ({ get }) => {
    for (const name of names.units) if ((await get(unitNamed(name))).state !== 'missing') return name;
    return undefined;
  };
  const launch: Daemon['launch'] = async ({ get }) => get(launchOf((await get(installedUnit)) ?? names.units[0]));
  const served = optional(async (context) =>
    names.tellsOwnVersion && context.host.live
      ? servedVersion(context, await context.get(launch), names.socket)
      : undefined,
  );
  const version: Daemon['version'] = async (context) =>
    context.settings.assume[names.kind] ??
    (await context.get(served)) ??
    versionOf(context, names.kind, (await context.get(optional(launch)))?.program);
  return { ...names, installedUnit, launch, servedVersion: served, version };
}

/** Every value of a flag, under any of its names. Go's own flag parser also takes a long name after one dash. */
export function daemonFlags({ args }: Launch, ...names: string[]): Required<Sourced<string>>[] {
  const values = flagValues(args, ...names.flatMap((name) => [`--${name}`, `-${name}`]));
  const hidden = values.find(({ value }) => isOpaque(value));
  if (hidden) throw new CannotLook(`--${names[0]} is only known at run time (${place(hidden.source)})`);
  return values.map(({ value, source }) => ({ value, source }));
}

export function daemonPath(launch: Launch, ...names: string[]): Required<Sourced<string>> | undefined {
  const flag = daemonFlags(launch, ...names).at(-1);
  return flag && { ...flag, value: flag.value && posix.resolve(launch.workingDirectory, flag.value) };
}

/** What is on disk says nothing about a file that the unit itself writes at each start. */
export function requireSettled(launch: Launch, path: string): void {
  const writer = writesFirst(launch, path);
  if (writer) throw new CannotLook(`${path} is written as ${launch.unit.name} starts (${place(writer.source)})`);
}

/** The same for a config that an earlier unit may also have yet to write. The daemon does without one that nothing names. */
export async function requireArrived(
  context: FactContext,
  launch: Launch,
  { value: path, source }: Sourced<string>,
): Promise<void> {
  requireSettled(launch, path);
  const isMissing = ifSeen(() => exists(context.host, path)) === false;
  const maker = isMissing && (await unseenMaker(context, launch, path, source ? 'far' : 'near'));
  if (maker) throw new CannotLook(`${path} may be written before ${launch.unit.name} starts (${place(maker)})`);
}

/** The same for the drop-ins that `pattern` matches. */
export async function requireAllArrived(context: FactContext, launch: Launch, pattern: string): Promise<void> {
  const writer = await unseenDropIn(context, launch, pattern);
  if (writer)
    throw new CannotLook(
      `${posix.dirname(pattern)} gets a new file before ${launch.unit.name} starts (${place(writer)})`,
    );
}

/** The names of all flags on the command line, without their dashes. */
export function flagNames({ args }: Launch): Required<Sourced<string>>[] {
  return args.flatMap(({ value, source }) => {
    const name = /^--?([a-z][\w.-]*)(?:=|$)/i.exec(value)?.[1];
    return name ? [{ value: name, source }] : [];
  });
}

/** A program that is missing now is no fault if the unit itself puts it in place as it starts, or may look in more directories. */
export function unlessInstalledFirst(launch: Launch, program: Program): Program {
  if (program.fault?.kind !== 'missing') return program;
  if (!program.path && launch.unseenPath) {
    const reason = `${program.name} may be on the PATH of ${launch.unit.name}, which is only known at run time`;
    return { ...program, fault: undefined, gap: new CannotLook(`${reason} (${place(launch.unseenPath)})`) };
  }
  const places = program.path
    ? [program.path]
    : program.searched.map((directory) => posix.join(directory, program.name));
  const writer = places.map((path) => writesFirst(launch, path)).find(Boolean);
  if (!writer) return program;
  const gap = new CannotLook(`${program.name} is put in place as ${launch.unit.name} starts (${place(writer.source)})`);
  return { ...program, fault: undefined, gap };
}
