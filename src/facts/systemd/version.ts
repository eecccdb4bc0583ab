import { type Files, ifCaptured, ifSeen } from '../../host/host.ts';
import { readOsRelease } from '../system/os-release.ts';

const LIBRARY_DIRECTORIES = ['/usr/lib64', '/usr/lib', '/usr/lib/x86_64-linux-gnu', '/usr/lib/aarch64-linux-gnu'];

/** The first release of each distribution with systemd 254 or later, for trees without systemd's library. */
const FIRST_WITH_254: Readonly<Record<string, number>> = {
  debian: 13,
  ubuntu: 24,
  fedora: 39,
  rhel: 10,
  centos: 10,
  rocky: 10,
  almalinux: 10,
};

/** As the name of its library tells it. */
export function systemdVersion(files: Files): number | undefined {
  const names = LIBRARY_DIRECTORIES.flatMap((directory) => ifCaptured(() => files.list(`${directory}/systemd`)) ?? []);
  const version = /libsystemd-shared-(\d+)/.exec(names.join(' '))?.[1];
  return version ? Number(version) : undefined;
}

/** Whether a comment in an environment file that ends in a backslash swallows the next line. */
export function commentsContinue(files: Files): boolean {
  const version = systemdVersion(files);
  if (version) return version < 254;
  const { ID = '', VERSION_ID = '' } = readOsRelease(files);
  return Number.parseInt(VERSION_ID, 10) < (FIRST_WITH_254[ID] ?? 0);
}

/** The first release with each change. */
const SINCE = { dropsCommentsFirst: 240, refusesInclude: 246, hasShellPrefix: 258 } as const;

/** Undefined where the version cannot be seen. */
export function systemdHas(files: Files, change: keyof typeof SINCE): boolean | undefined {
  const version = ifSeen(() => systemdVersion(files));
  return version === undefined ? undefined : version >= SINCE[change];
}
