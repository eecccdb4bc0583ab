import { existsSync, realpathSync } from 'node:fs';
import { CannotLook, messageOf } from '../../../model/errors.ts';
import { clipped } from '../../../model/text.ts';
import { afterListening } from '../../patience.ts';
import { type Call, grpcClient } from './client.ts';

const connections = new WeakMap<AbortSignal, Map<string, Promise<Call>>>();

/** One connection to a socket serves all the calls of an attempt, and ends with that attempt's `signal`. */
export function connection(name: string, signal: AbortSignal): Promise<Call> {
  const path = existsSync(name) ? realpathSync.native(name) : name;
  const open = connections.get(signal) ?? new Map<string, Promise<Call>>();
  connections.set(signal, open);
  const known = open.get(path);
  if (known) return known;
  const socket = process.getBuiltinModule('node:net').connect({ path, signal }).unref();
  const connected = new Promise<void>((resolve, reject) => socket.on('error', reject).once('connect', resolve));
  const opened = connected.then(() => grpcClient(socket));
  open.set(path, opened);
  socket.once('close', () => open.delete(path));
  return opened;
}

/** For a runtime that is known to serve. Whatever goes wrong is "could not look". */
export async function asking<T>(
  path: string,
  timeoutMs: number,
  signal: AbortSignal,
  ask: (grpc: Call) => Promise<T>,
): Promise<T> {
  let stopListening = (): void => undefined;
  try {
    return await new Promise<T>((resolve, reject) => {
      stopListening = afterListening(timeoutMs, signal, () => reject(new Error('it does not answer')));
      connection(path, signal).then(ask).then(resolve, reject);
    });
  } catch (error) {
    throw new CannotLook(`${path} could not be asked: ${clipped(messageOf(error), 200)}`);
  } finally {
    stopListening();
  }
}
