import { exists, type Host, ifCaptured, ifSeen } from '../../host/host.ts';

/** Where images lie that a boot lays over the system, and what they can bring. */
const STORES: readonly { directories: readonly string[]; brings: RegExp }[] = [
  {
    directories: ['/etc/extensions', '/var/lib/extensions', '/usr/lib/extensions'],
    brings: /^\/(?:usr|opt|s?bin|lib)\//,
  },
  { directories: ['/var/lib/confexts', '/usr/lib/confexts', '/usr/local/lib/confexts'], brings: /^\/etc\// },
  // Flatcar's own extensions, and torcx before them.
  {
    directories: ['/usr/share/flatcar/sysext', '/etc/flatcar/sysext', '/usr/share/torcx/store', '/var/lib/torcx/store'],
    brings: /^\/(?:usr|opt|s?bin|lib|run\/torcx)\//,
  },
];

/** A disk that was copied while its host was off shows nothing that a boot brings. */
export function isSwitchedOff(host: Host): boolean {
  return !host.live && ifSeen(() => ifCaptured(() => exists(host, '/proc/mounts')) ?? false) === false;
}

/** The system extension that may bring the missing `path` at the next boot. One that is a directory can be looked into. */
export function extensionBringing(host: Host, path: string): string | undefined {
  if (!isSwitchedOff(host)) return undefined;
  return STORES.filter(({ brings }) => brings.test(path))
    .flatMap(({ directories }) => directories)
    .flatMap((directory) => (ifSeen(() => host.list(directory)) ?? []).map((name) => `${directory}/${name}`))
    .find((extension) => {
      if (/\.(?:raw|raw\.v|tgz|squashfs)$/.test(extension))
        return ifSeen(() => host.readLink(extension)) !== '/dev/null';
      return [path, `/usr${path}`].some((one) => ifSeen(() => exists(host, extension + one)));
    });
}
