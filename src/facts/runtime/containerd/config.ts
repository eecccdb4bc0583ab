import { Broken, CannotLook } from '../../../model/errors.ts';
import { parseVersion, type Version } from '../../../model/version.ts';
import { type Fact, type Host, optional } from '../../fact.ts';
import type { Launch } from '../../launch/launch.ts';
import { daemonPath, requireAllArrived, requireArrived } from '../daemon.ts';
import { CONTAINERD } from './daemon.ts';
import { DEFAULT_CONFIG } from './files.ts';
import { type LoadedConfig, readContainerd } from './loaded.ts';

export interface Containerd extends LoadedConfig {
  host: Host;
  launch: Launch;
}

/** For a tree of unknown version: releases that stand for those which can read each config version. */
const STAND_INS: Readonly<Record<number, readonly string[]>> = { 3: ['2.1.0'], 4: ['2.3.0'] };
const OLD_AND_NEW = ['1.7.20', '2.1.0'];

/** One where the version is known, else one for each release that it could be. */
export const containerdConfigs: Fact<[Containerd, ...Containerd[]]> = async (context) => {
  const { host, get } = context;
  const [launch, version] = await Promise.all([get(CONTAINERD.launch), get(optional(CONTAINERD.version))]);
  const main = daemonPath(launch, 'config', 'c') ?? { value: DEFAULT_CONFIG };
  await requireArrived(context, launch, main);
  const read = (release: Version): Containerd => {
    const loaded = readContainerd(host, main, release);
    return {
      ...loaded,
      host,
      launch,
      root: daemonPath(launch, 'root') ?? loaded.root,
      state: daemonPath(launch, 'state') ?? loaded.state,
      socket: daemonPath(launch, 'address', 'a') ?? loaded.socket,
    };
  };
  const releases = version ? [read(version)] : standIns(read);
  for (const one of new Map(releases.flatMap(({ imports }) => imports).map((one) => [one.value, one])).values())
    await (one.value.includes('*')
      ? requireAllArrived(context, launch, one.value)
      : requireArrived(context, launch, one));
  return releases as [Containerd, ...Containerd[]];
};

function standIns(read: (release: Version) => Containerd): Containerd[] {
  const readAs = (releases: readonly string[]): Containerd[] =>
    releases.flatMap((text) => parseVersion(text) ?? []).map(read);
  const usual = readAs(OLD_AND_NEW);
  const newer = STAND_INS[usual[0]?.files[0]?.version.value ?? 0];
  return newer ? readAs(newer) : usual;
}

const UNKNOWN_RELEASE =
  'containerd 1.x and 2.x read this config differently: give the version with --assume containerd=VERSION';

/** What `judge` says of the first of them, provided that the `gist` of it is the same for all. */
export function whicheverRelease<T>(
  [first, ...others]: readonly [Containerd, ...Containerd[]],
  judge: (containerd: Containerd) => T,
  gist: (result: T) => unknown,
): T {
  if (others.some((other) => Boolean(other.refusal) !== Boolean(first.refusal))) throw new CannotLook(UNKNOWN_RELEASE);
  if (first.refusal) throw new Broken('runtime-config', 'containerd cannot load its config');
  const result = judge(first);
  if (others.some((other) => JSON.stringify(gist(judge(other))) !== JSON.stringify(gist(result)))) {
    throw new CannotLook(UNKNOWN_RELEASE);
  }
  return result;
}
