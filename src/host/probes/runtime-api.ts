import type { Socket } from 'node:net';
import { CannotLook, codeOf, messageOf } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { clipped } from '../../model/text.ts';
import type { Probe } from '../host.ts';
import { afterListening } from '../patience.ts';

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

const GRPC_UNIMPLEMENTED = '12';

/** Asks a runtime for its version, as the kubelet does first. */
export const runtimeApi: Probe<RuntimeQuestion, RuntimeAnswer> = {
  id: 'runtime-api',
  async run({ socket: path, protocol, timeoutMs }, signal) {
    const ask = protocol === 'cri' ? await criClient() : await dockerClient();
    const socket = (await import('node:net')).connect({ path, signal });
    let stopListening = (): void => undefined;
    try {
      return await new Promise<RuntimeAnswer>((resolve, reject) => {
        stopListening = afterListening(timeoutMs, signal, () =>
          signal.aborted ? reject(signal.reason) : resolve({ outcome: 'silent' }),
        );
        socket.on('error', reject).once('connect', () => ask(socket).then(resolve, reject));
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
      socket.destroy();
    }
  },
};

type Client = (socket: Socket) => Promise<RuntimeAnswer>;

async function bodyOf(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > LIMITS.programOutputBytes) throw new Error('its answer is too long');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function criClient(): Promise<Client> {
  const http2 = await import('node:http2');
  return async (socket) => {
    // A failure of the session also fails the call that is under way.
    const session = http2.connect('http://localhost', { createConnection: () => socket }).on('error', () => undefined);
    try {
      for (const api of ['v1', 'v1alpha2']) {
        const call = session.request({
          ':method': 'POST',
          ':path': `/runtime.${api}.RuntimeService/Version`,
          'content-type': 'application/grpc',
          te: 'trailers',
        });
        const headers: Record<string, unknown> = {};
        call
          .on('response', (first) => Object.assign(headers, first))
          .on('trailers', (last) => Object.assign(headers, last));
        // An empty message: one byte for "not compressed", and four for its length.
        const body = await bodyOf(call.end(Buffer.alloc(5)));
        const status = headers['grpc-status'];
        if (status === '0') return { outcome: 'serves', api, version: runtimeVersion(body.subarray(5)) };
        if (status !== GRPC_UNIMPLEMENTED)
          return {
            outcome: 'error',
            detail: clipped(String(headers['grpc-message'] ?? 'it does not speak gRPC'), 200),
          };
      }
      return { outcome: 'no-cri' };
    } finally {
      session.destroy();
    }
  };
}

/** The third field of a VersionResponse, all of whose fields are short strings. */
function runtimeVersion(message: Buffer): string {
  for (let at = 0; at + 1 < message.length; at += 2 + message.readUInt8(at + 1)) {
    if (message.readUInt8(at) >> 3 === 3) return message.toString('utf8', at + 2, at + 2 + message.readUInt8(at + 1));
  }
  return '';
}

async function dockerClient(): Promise<Client> {
  const http = await import('node:http');
  return (socket) =>
    new Promise((resolve, reject) => {
      const request = http.get({ path: '/_ping', createConnection: () => socket }, ({ statusCode, headers }) => {
        const version = /Docker\/(\S+)/.exec(String(headers.server))?.[1] ?? '';
        resolve(
          statusCode === 200
            ? { outcome: 'serves', api: 'docker', version }
            : { outcome: 'error', detail: `HTTP status ${statusCode}` },
        );
      });
      request.on('error', reject);
    });
}
