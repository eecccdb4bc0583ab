import { type Digest, type Host, ifCaptured } from '../../host/host.ts';
import { parseVersion, type Version, type VersionedProgram } from '../../model/version.ts';

/** The packages that carry each program, and whose version is that program's. */
const PACKAGES: Readonly<Record<VersionedProgram, string>> = {
  kubelet: 'kubelet',
  containerd: String.raw`containerd(?:\.io)?`,
  crio: 'cri-o',
  docker: String.raw`docker-ce|docker\.io|moby-engine`,
  'cri-dockerd': 'cri-dockerd',
  runc: 'runc',
  crun: 'crun',
};

/** dpkg's database, and the listings in a sosreport. rpm's own database is binary, and is not read. */
const LISTINGS: readonly [path: string, entry: (names: string) => string][] = [
  [
    '/var/lib/dpkg/status',
    (names) => String.raw`^Package: (?:${names})\nStatus: \w+ ok installed\n(?:.+\n){0,20}?Version: (?:\d+:)?(.+)`,
  ],
  ['/installed-debs', (names) => String.raw`^[ih]i +(?:${names}) +(?:\d+:)?(\S+)`],
  ['/installed-rpms', (names) => String.raw`^(?:${names})-(\d\S+)`],
];

const packageVersion: Digest<VersionedProgram, string | null> = {
  id: 'package-version',
  compute(files, name) {
    const found = LISTINGS.map(([path, entry]) =>
      new RegExp(entry(PACKAGES[name]), 'm').exec(ifCaptured(() => files.read(path).text) ?? ''),
    );
    return found.find(Boolean)?.[1] ?? null;
  },
};

/** Only for a program where packages put it: one in /usr/local/bin is not the package's. */
export function packagedVersion(host: Host, name: VersionedProgram, path: string | undefined): Version | undefined {
  return /^(?:\/usr)?\/s?bin\//.test(path ?? '') ? parseVersion(host.digest(packageVersion, name) ?? '') : undefined;
}
