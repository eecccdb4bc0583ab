import { posix } from 'node:path';
import type { Host } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { atLeast, type Version } from '../../model/version.ts';
import { type Fact, optional } from '../fact.ts';
import { installers } from '../installer/index.ts';
import type { Recovery } from '../installer/installer.ts';
import { type Layout, layout } from '../installer/layout.ts';
import type { Launch } from '../launch/launch.ts';
import { makesFolderFirst } from '../launch/preparations.ts';
import { requireNoWriter } from '../launch/unseen.ts';
import { type AwaitedDropIn, awaitedDropIn } from './awaited-drop-in.ts';
import { type ConfigFile, emptyConfig } from './config-file.ts';
import { kubeletLaunch, kubeletVersion, visibleKubeletLaunch } from './launch.ts';
import { loadConfig } from './load-config.ts';
import { stage } from './stage.ts';
import { type CommandLine, type Flag, parseCommandLine } from './syntax/command-line.ts';
import { OLDEST_RELEASE, possibleIn } from './tables/releases.ts';
import { onlyAtRunTime } from './values.ts';

export interface KubeletCommand extends CommandLine {
  launch: Launch;
  layout: Layout;
  recovery?: Recovery;
  /** Undefined where it could not be learnt, or is older than the tables. */
  version?: Version;
  /** The version, where it is known and the tables say nothing of it. */
  outsideTables?: Version;
  /** The version comes from --assume, so this may be the preview of an upgrade. */
  assumed: boolean;
  /** OpenShift patches its kubelet. */
  openshift: boolean;
}

export const kubeletCommand: Fact<KubeletCommand> = async ({ get }) => {
  await get(kubeletLaunch);
  return get(visibleCommand);
};

/** The flags that can be seen, where others cannot. One that the kubelet refuses stops it whatever the others are. */
export const visibleCommand: Fact<KubeletCommand> = async ({ get, settings }) => {
  const [launch, name, found] = await Promise.all([
    get(visibleKubeletLaunch),
    get(layout),
    get(optional(kubeletVersion)),
  ]);
  const version = found?.major === 1 && atLeast(found, OLDEST_RELEASE) ? found : undefined;
  const assumed = settings.assume.kubelet !== undefined;
  return {
    ...parseCommandLine(launch.args),
    launch,
    layout: name,
    recovery: (await get(installers)).find(({ recovery }) => recovery)?.recovery,
    version,
    outsideTables: version ? undefined : found,
    assumed,
    openshift: name === 'okd',
  };
};

/** The use of a flag that counts, if this release has that flag. */
export function lastFlag({ flags, version }: KubeletCommand, name: string): Flag | undefined {
  const flag = flags.findLast((one) => one.name === name);
  if (!flag?.spec || !possibleIn(flag.spec, version)) return undefined;
  if (flag.opaque) throw onlyAtRunTime(flag);
  return flag;
}

export function flagPath(command: KubeletCommand, name: string): string | undefined {
  const text = lastFlag(command, name)?.text;
  return text ? posix.resolve(command.launch.workingDirectory, text) : undefined;
}

export interface ConfigFiles {
  /** In the order in which they apply, those that cannot be loaded included. */
  files: ConfigFile[];
  /** Files in the drop-in directory that the kubelet passes over. */
  unread: string[];
  /** The config that the installer has yet to write. */
  awaited?: string;
  awaitedDropIn?: AwaitedDropIn;
}

export const kubeletConfigFiles: Fact<ConfigFiles> = async (context) => {
  const { host, get } = context;
  const command = await get(kubeletCommand);
  const [path, directory] = [flagPath(command, 'config'), flagPath(command, 'config-dir')];
  const { version } = command;
  const found: ConfigFiles = { files: [], unread: [] };

  const main = path === undefined ? undefined : loadConfig(host, path, false, version);
  const isMissing = main?.fault?.kind === 'missing';
  if (isMissing && (await get(stage)) === 'not-joined') found.awaited = main.path;
  else if (main) {
    if (isMissing) await requireNoWriter(context, command.launch, main.path);
    found.files.push(main);
  }
  if (directory === undefined) return found;

  const entry = host.stat(directory);
  if (entry.type !== 'missing') {
    for (const file of filesBelow(host, directory, 0)) {
      if (file.endsWith('.conf')) found.files.push(loadConfig(host, file, true, version));
      else found.unread.push(file);
    }
  } else if (!makesFolderFirst(command.launch, directory) && !found.awaited) {
    await requireNoWriter(context, command.launch, directory);
    found.files.push(
      emptyConfig(directory, true, { kind: 'no-directory', problem: entry.problem, source: { path: directory } }),
    );
    return found;
  }
  const present = found.files.flatMap((file) => (file.dropIn ? file.path : []));
  found.awaitedDropIn = await get(optional(() => awaitedDropIn(context, command.launch, directory, present)));
  return found;
};

/** In lexical order, and without following links to directories. */
function filesBelow(host: Host, path: string, depth: number): string[] {
  if (host.readLink(path) !== undefined || host.stat(path).type !== 'directory') return [path];
  if (depth > LIMITS.nesting) throw new CannotLook(`${path} is nested more than ${LIMITS.nesting} levels deep`);
  return host.list(path).flatMap((name) => filesBelow(host, posix.join(path, name), depth + 1));
}
