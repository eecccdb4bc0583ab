import { CannotLook, codeOf, messageOf } from '../../model/errors.ts';
import { clipped } from '../../model/text.ts';
import type { Probe } from '../host.ts';
import { afterListening } from '../patience.ts';
import { criVersion } from './cri/client.ts';
import { connection } from './cri/connection.ts';

export interface RuntimeQuestion {
  socket: string;
  protocol: 'cri' | 'docker';
  timeoutMs: number;
}

export type RuntimeAnswer =
  /** `api` is `v1`, `v1alpha2` or `docker`. */
  | { outcome: 'serves'; api: string; version: string }
  /** It speaks gRPC, and has no CRI service. */
  | { outcome: 'no-cri' }
  | { outcome: 'silent' }
  | { outcome: 'refused' | 'error'; detail: string };

/** Asks a runtime for its version, as the kubelet does first. */
export const runtimeApi: Probe<RuntimeQuestion, RuntimeAnswer> = {
  id: 'runtime-api',
  async run({ socket: path, protocol, timeoutMs }, signal) {
    let stopListening = (): void => undefined;
    try {
      return await new Promise<RuntimeAnswer>((resolve, reject) => {
        stopListening = afterListening(timeoutMs, signal, () =>
          signal.aborted ? reject(signal.reason) : resolve({ outcome: 'silent' }),
        );
        (protocol === 'cri' ? askCri : askDocker)(path, signal).then(resolve, reject);
      });
    } catch (error) {
      const code = codeOf(error);
      if (code === 'EACCES' || code === 'EPERM') throw new CannotLook(`connecting to ${path} needs root`);
      if (signal.aborted) throw new CannotLook('the run was over');
      if (code === 'ENOENT') return { outcome: 'refused', detail: 'does not exist' };
      if (code === 'ECONNREFUSED') return { outcome: 'refused', detail: 'refuses connections' };
      return { outcome: 'error', detail: clipped(messageOf(error), 200) };
    } finally {
      stopListening();
    }
  },
};

async function askCri(path: string, signal: AbortSignal): Promise<RuntimeAnswer> {
  const cri = await criVersion(await connection(path, signal));
  return cri ? { outcome: 'serves', api: cri.api, version: cri.version } : { outcome: 'no-cri' };
}

async function askDocker(socketPath: string, signal: AbortSignal): Promise<RuntimeAnswer> {
  const http = await import('node:http');
  return new Promise((resolve, reject) => {
    const request = http.get({ path: '/_ping', socketPath, signal, agent: false }, ({ statusCode, headers }) => {
      const version = /Docker\/(\S+)/.exec(String(headers.server))?.[1] ?? '';
      resolve(
        statusCode === 200
          ? { outcome: 'serves', api: 'docker', version }
          : { outcome: 'error', detail: `HTTP status ${statusCode}` },
      );
      request.destroy();
    });
    request.on('error', reject).on('socket', (socket) => socket.unref());
  });
}
