import { posix } from 'node:path';
import { expandGlob } from '../../host/glob.ts';
import type { Digest } from '../../host/host.ts';
import { SYSTEM_PATH } from '../../host/system-path.ts';
import { type Fact, factFamily, optional } from '../fact.ts';
import { parseEnvFile } from '../syntax/env-file.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { environmentOf } from '../systemd/environment.ts';
import { serviceNamed } from '../systemd/service.ts';
import { hostArchitecture, inDownloads, otherContent } from './faults.ts';
import { programFinder } from './finder.ts';

const UNITS = ['kubelet.service', 'containerd.service', 'crio.service', 'docker.service'];
const USUAL_DIRECTORIES = [
  '/opt/bin',
  '/opt/containerd/bin',
  '/usr/libexec/crio',
  '/usr/libexec/podman',
  '/usr/lib/cri-o-runc/sbin',
  '/usr/local/libexec/crio',
  '/usr/libexec/docker',
  '/home/kubernetes/bin',
  '/root/bin',
];
const USUAL_PATTERNS = ['/opt/*/bin', '/srv/*/bin', '/usr/local/*/bin'];

const loginPath: Digest<undefined, string[]> = {
  id: 'login-path',
  compute: (files) =>
    parseEnvFile('', files.read('/etc/environment').text ?? '')
      .variables.get('PATH')
      ?.value.split(':') ?? [],
};

/** The directories in lines such as `export PATH=$PATH:/data/bin`. Nothing else of a profile goes further. */
const profilePaths: Digest<undefined, string[]> = {
  id: 'profile-paths',
  compute: (files) =>
    ['/etc/profile', ...expandGlob(files, '/etc/profile.d/*.sh')]
      .flatMap((path) => optionalLines(files, path))
      .flatMap(({ text }) => /^(?:export +)?PATH=["']?([^\s"']+)/.exec(text)?.[1]?.split(':') ?? [])
      .filter((directory) => /^\/[\w./-]+$/.test(directory)),
};

/** Release archives put some of their programs in bin, and others in sbin. */
function withSibling(directory: string): string[] {
  return /\/s?bin$/.test(directory)
    ? [directory, ...['bin', 'sbin'].map((name) => posix.join(directory, '..', name))]
    : [directory];
}

/** Where an installer or an operator may have put a program. */
const likelyDirectories: Fact<string[]> = async ({ host, settings, get }) => {
  const ofLogins = [loginPath, profilePaths].map((digest) => optional(() => host.digest(digest, undefined)));
  const ofUnits = UNITS.map((name) =>
    optional(async () => [
      ...(await get(serviceNamed(name))).start.flatMap(({ program }) => withSibling(posix.dirname(program.value))),
      ...((await get(environmentOf(name))).variables.get('PATH')?.value.split(':') ?? []),
    ]),
  );
  const matched = USUAL_PATTERNS.map((pattern) => optional(() => expandGlob(host, pattern)));
  const found = await Promise.all([...ofUnits, ...ofLogins, ...matched].map(get));
  return [
    ...new Set(
      [settings.binDir, ...found.flat(), ...SYSTEM_PATH, ...USUAL_DIRECTORIES].flatMap((directory) => directory ?? []),
    ),
  ];
};

/** The paths of working copies of a program, by its base name. They are never run. */
export const copiesOf = factFamily(async ({ get }, name): Promise<string[]> => {
  const [finder, directories] = await Promise.all([get(programFinder), get(likelyDirectories)]);
  const copies = new Map<string, string>();
  for (const directory of directories) {
    const { path, realPath, fault } = finder.find(name, [directory]);
    if (path && realPath && !fault && !copies.has(realPath)) copies.set(realPath, path);
  }
  return [...copies.values()];
});

/** Programs that were saved under the name of a release's download, such as runc.amd64. */
export const downloadsOf = factFamily(async ({ host, get }, name): Promise<string[]> => {
  const architecture = await get(optional(() => hostArchitecture(host)));
  if (!architecture) return [];
  const suffix = inDownloads(architecture);
  const paths = (await get(likelyDirectories)).flatMap((directory) =>
    [`.${suffix}`, `-${suffix}`, `-linux-${suffix}`].map((ending) => `${directory}/${name}${ending}`),
  );
  const entries = await Promise.all(paths.map((path) => get(optional(() => host.stat(path)))));
  return [
    ...new Set(
      entries.flatMap((entry) => (entry?.type === 'file' && !otherContent(host, entry) ? [entry.realPath] : [])),
    ),
  ];
});
