import type { ClientHttp2Session } from 'node:http2';
import type { Socket } from 'node:net';
import { LIMITS } from '../../../model/limits.ts';
import { encode, type Fields, Message } from './protobuf.ts';

export const GRPC = { notFound: 5, unimplemented: 12 } as const;

/** The server has answered a call with an error. Any other error is one of the connection. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof Refusal && error.status === status;
}

/** Aborting cancels the call, and the runtime then undoes its work. */
export type Call = (method: string, request: Fields, signal?: AbortSignal) => Promise<Message>;

export interface Cri {
  api: string;
  version: string;
  /** Calls a method of the RuntimeService. */
  call: Call;
}

/** Calls methods by their whole path. The client ends with its socket. */
export async function grpcClient(socket: Socket): Promise<Call> {
  const [http2, { unescape: percentDecoded }] = await Promise.all([import('node:http2'), import('node:querystring')]);
  // A failure of the session also fails the call that is under way.
  const session = http2.connect('http://localhost', { createConnection: () => socket }).on('error', () => undefined);
  return async (path, request, signal) => {
    const { headers, body } = await post(session, path, request, signal);
    const status = headers['grpc-status'];
    if (status === '0') return new Message(body.subarray(PREFIX_BYTES));
    if (status === undefined) throw new Error('it does not speak gRPC');
    throw new Refusal(Number(status), percentDecoded(String(headers['grpc-message'] ?? `gRPC status ${status}`)));
  };
}

/** Makes the kubelet's first call. Undefined if the server has no CRI. */
export async function criVersion(grpc: Call, signal?: AbortSignal): Promise<Cri | undefined> {
  for (const api of ['v1', 'v1alpha2']) {
    const call: Call = (method, ...rest) => grpc(`/runtime.${api}.RuntimeService/${method}`, ...rest);
    try {
      return { api, version: (await call('Version', {}, signal)).text(3), call };
    } catch (error) {
      if (!hasStatus(error, GRPC.unimplemented)) throw error;
    }
  }
  return undefined;
}

/** One byte for "not compressed", and four for the length. */
const PREFIX_BYTES = 5;

async function post(
  session: ClientHttp2Session,
  path: string,
  request: Fields,
  signal?: AbortSignal,
): Promise<{ headers: Record<string, unknown>; body: Buffer }> {
  signal?.throwIfAborted();
  const framed = Buffer.concat([Buffer.alloc(PREFIX_BYTES), encode(request)]);
  framed.writeUInt32BE(framed.length - PREFIX_BYTES, 1);
  const headers: Record<string, unknown> = {};
  const stream = session
    .request({ ':method': 'POST', ':path': path, 'content-type': 'application/grpc', te: 'trailers' }, { signal })
    // An abort may also come between the answer's end and the stream's, when the loop below no longer listens.
    .on('error', () => undefined)
    .on('response', (first) => Object.assign(headers, first))
    .on('trailers', (last) => Object.assign(headers, last))
    .end(framed);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > LIMITS.programOutputBytes) throw new Error('its answer is too long');
    chunks.push(chunk);
  }
  return { headers, body: Buffer.concat(chunks) };
}
