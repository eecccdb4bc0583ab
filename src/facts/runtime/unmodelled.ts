import { posix } from 'node:path';
import { ifCaptured } from '../../host/host.ts';
import { type FactContext, optional } from '../fact.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { dependenciesOf, enabledUnits, unitFolders, unitNamed } from '../systemd/unit.ts';
import { RUNTIMES } from './index.ts';
import { socketIdentity } from './sockets.ts';

const MODELLED_UNITS = Object.values(RUNTIMES).flatMap(({ units }) =>
  units.map((name) => name.replace('.service', '')),
);
const MODELLED_PROGRAMS = Object.values(RUNTIMES).map(({ program }) => program);
const MOST_UNITS_READ = 300;

/** Sockets that speak no CRI, or that only an old kubelet made. A file left there proves nothing. */
export const NEVER_CRI = /\/(?:docker|dockershim|podman)\.sock$|\.ttrpc$/;

/** Names what serves a socket that none of the modelled runtimes does, if there is any sign of such a thing. */
export async function otherServer({ host, get }: FactContext, socket: string): Promise<string | undefined> {
  const isOther = (name: string): boolean =>
    /\.(?:service|socket)$/.test(name) &&
    !/^kubelet|^kube-|preflight/.test(name) &&
    !MODELLED_UNITS.includes(name.replace(/\.\w+$/, ''));
  const [directories, enabled, dependencies] = await Promise.all([
    get(unitFolders),
    get(enabledUnits),
    get(dependenciesOf(await get(kubeletUnit))),
  ]);
  const all = new Set(directories.flatMap(({ names }) => [...names]).filter(isOther));

  const stems = [posix.basename(socket, '.sock'), posix.basename(posix.dirname(socket))].filter(
    (stem) => stem !== 'run' && stem.length > 2,
  );
  const namesake = [...all].find((name) => stems.includes(name.replace(/\.\w+$/, '')));
  if (namesake) return namesake;

  const started = [...new Set([...dependencies.map(({ name }) => name), ...enabled])].filter((name) => all.has(name));
  for (const name of started.slice(0, MOST_UNITS_READ)) {
    const settings = (await get(optional(unitNamed(name))))?.settings ?? [];
    const serves = settings.some(({ key, value }) =>
      key === 'ListenStream'
        ? value.endsWith(socket.replace(/^(?:\/var)?\/run/, ''))
        : key === 'ExecStart' && MODELLED_PROGRAMS.includes(/^\S*\/(\S+)/.exec(value)?.[1] ?? ''),
    );
    if (serves) return name;
  }
  if (NEVER_CRI.test(socket) || ifCaptured(() => host.stat(socket).type) !== 'socket') return undefined;
  // A modelled runtime that was told to listen elsewhere leaves its usual socket behind until the next boot.
  for (const { socket: usual, installedUnit } of Object.values(RUNTIMES)) {
    const isUsual = socketIdentity(host, usual) === socketIdentity(host, socket);
    if (isUsual && (await get(installedUnit))) return undefined;
  }
  return 'a program that has no unit';
}
