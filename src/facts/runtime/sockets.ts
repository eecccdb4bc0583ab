import { posix } from 'node:path';
import { type Files, ifCaptured } from '../../host/host.ts';
import type { Sourced } from '../../model/evidence.ts';
import type { FactContext } from '../fact.ts';
import { expandSpecifiers } from '../systemd/specifiers.ts';
import { listSetting, unitNamed } from '../systemd/unit.ts';
import type { Daemon } from './daemon.ts';
import type { Listener } from './runtime.ts';
import { socketUnitOf } from './starters.ts';

/** A path in which /var/run and other links no longer matter. */
export function socketIdentity(host: Files, path: string): string {
  const real = ifCaptured(() => host.stat(path).realPath) ?? posix.resolve('/', path);
  const isSeparate = ifCaptured(
    () => host.stat('/var/run').type === 'directory' && host.stat('/var/run').realPath === '/var/run',
  );
  return isSeparate ? real : real.replace(/^\/var\/run\//, '/run/');
}

/** The sockets behind addresses such as `unix:///run/docker.sock` and `fd://`. Undefined without the socket unit. */
export async function listenersAt(
  context: FactContext,
  daemon: Daemon,
  addresses: readonly Sourced<string>[],
): Promise<Listener[] | undefined> {
  const { unit } = await context.get(daemon.launch);
  const lists = addresses.map(({ value, source }) =>
    value.startsWith('fd://')
      ? activatedSockets(context, unit.name)
      : [{ value: value.replace(/^unix:\/\//, '') || daemon.socket, source }],
  );
  const found = await Promise.all(lists);
  return found.some((list) => list.length === 0) ? undefined : found.flat();
}

async function activatedSockets({ get }: FactContext, service: string): Promise<Listener[]> {
  const activator = socketUnitOf(service);
  const { settings } = await get(unitNamed(activator));
  return listSetting(settings, 'Socket', 'ListenStream').map(({ value, source }) => ({
    value: expandSpecifiers(value, activator).value,
    source,
    activator,
  }));
}
