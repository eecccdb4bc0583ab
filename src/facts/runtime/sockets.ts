import { posix } from 'node:path';
import { type Files, ifCaptured } from '../../host/host.ts';
import type { Sourced } from '../../model/evidence.ts';
import { type FactContext, factFamily } from '../fact.ts';
import { expandSpecifiers } from '../systemd/specifiers.ts';
import { listSetting, unitNamed } from '../systemd/unit.ts';
import { containerdReadings } from './containerd/config.ts';
import { crioFiles } from './crio/config.ts';
import { daemonFlags, daemonLaunch, RUNTIMES, type RuntimeKind } from './daemon.ts';
import { dockerFiles } from './docker/config.ts';
import { socketUnitOf } from './starters.ts';

/** A socket that a runtime will serve. */
export interface Listener extends Sourced<string> {
  /** The socket unit that holds it, under socket activation. */
  activator?: string;
}

/** A path in which /var/run and other links no longer matter. */
export function socketIdentity(host: Files, path: string): string {
  const real = ifCaptured(() => host.stat(path).realPath) ?? posix.resolve('/', path);
  const isSeparate = ifCaptured(
    () => host.stat('/var/run').type === 'directory' && host.stat('/var/run').realPath === '/var/run',
  );
  return isSeparate ? real : real.replace(/^\/var\/run\//, '/run/');
}

/** Undefined where a fault of its own hides them: a config that cannot be loaded, or a missing socket unit. */
export const listenersOf = factFamily(async (context, kind: RuntimeKind): Promise<Listener[] | undefined> => {
  const { get } = context;
  const usual = RUNTIMES[kind].socket;
  if (kind === 'containerd') {
    const readings = await get(containerdReadings);
    return readings.every(({ refusal }) => refusal) ? undefined : readings.map(({ socket }) => socket);
  }
  if (kind === 'crio') {
    const crio = await get(crioFiles);
    return crio.refusal ? undefined : [crio.setting('api.listen', usual)];
  }
  const launch = await get(daemonLaunch(kind));
  const docker = kind === 'docker' ? await get(dockerFiles) : undefined;
  if (docker?.refusal) return undefined;
  const addresses = docker?.values('hosts') ?? daemonFlags(launch, 'container-runtime-endpoint').slice(-1);
  // cri-dockerd began with dockershim's socket as its default.
  if (addresses.length === 0) return [{ value: usual }, ...(docker ? [] : [{ value: '/var/run/dockershim.sock' }])];
  const lists = addresses.map(({ value, source }) =>
    value.startsWith('fd://')
      ? activatedSockets(context, launch.unit.name)
      : [{ value: value.replace(/^unix:\/\//, '') || usual, source }],
  );
  const found = await Promise.all(lists);
  return found.some((list) => list.length === 0) ? undefined : found.flat();
});

async function activatedSockets({ get }: FactContext, service: string): Promise<Listener[]> {
  const activator = socketUnitOf(service);
  const { settings } = await get(unitNamed(activator));
  return listSetting(settings, 'Socket', 'ListenStream').map(({ value, source }) => ({
    value: expandSpecifiers(value, activator).value,
    source,
    activator,
  }));
}
