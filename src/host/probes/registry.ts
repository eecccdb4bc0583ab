import fs from 'node:fs';
import type { Socket } from 'node:net';
import { isIP } from '../../model/address.ts';
import { codeOf } from '../../model/errors.ts';
import type { Probe, RawFiles } from '../host.ts';
import { afterListening } from '../patience.ts';
import { systemLookup } from './system-lookup.ts';

export interface RegistryQuestion {
  host: string;
  port: number;
  tls: boolean;
  /** Files and directories of the authorities that the runtime trusts. Absent if it verifies nothing. */
  authorities?: readonly string[];
  /** No password is ever sent to it. */
  proxy?: { host: string; port: number };
  timeoutMs: number;
}

export interface RegistryAnswer {
  /** Where the attempt ended. `proxy` is the way to the proxy, and `tunnel` its answer. */
  step: 'lookup' | 'proxy' | 'tunnel' | 'connect' | 'tls' | 'request';
  /** An error's code, `timeout`, or `unasked` where no lookup could be made. */
  trouble?: string;
  status?: number;
}

const MOST_ADDRESSES = 4;
const MOST_AUTHORITY_FILES = 500;

/** Sees how far `GET /v2/` gets, which asks for no image and sends no credentials. */
export const registryAnswer: Probe<RegistryQuestion, RegistryAnswer> = {
  id: 'registry-answer',
  async run(question, runOver, files) {
    const over = new AbortController();
    const stopListening = afterListening(question.timeoutMs, runOver, () => over.abort());
    const progress: RegistryAnswer = { step: question.proxy ? 'proxy' : 'lookup' };
    try {
      return await visit(question, progress, over.signal, files);
    } catch (error) {
      const [cause = error] = error instanceof AggregateError ? error.errors : [];
      return { step: progress.step, trouble: over.signal.aborted ? 'timeout' : (codeOf(cause) ?? 'ECONNRESET') };
    } finally {
      stopListening();
      over.abort();
    }
  },
};

async function visit(question: RegistryQuestion, progress: RegistryAnswer, signal: AbortSignal, files: RawFiles) {
  const { host, port, tls, proxy, timeoutMs } = question;
  const first = proxy ?? question;
  const found = isIP(first.host)
    ? { outcome: 'found', addresses: [first.host] }
    : await systemLookup.run({ name: first.host, timeoutMs: 2 * timeoutMs }, signal, files);
  signal.throwIfAborted();
  if (found.outcome !== 'found')
    return { ...progress, trouble: found.outcome === 'not-found' ? 'ENOTFOUND' : 'unasked' };

  if (!proxy) progress.step = 'connect';
  const { connect } = await import('node:net');
  const sockets = found.addresses
    .slice(0, MOST_ADDRESSES)
    .map((one) => connect({ host: one, port: first.port, signal }));
  let socket: Socket = await Promise.any(sockets.map(async (one) => next(one, 'connect').then(() => one)));
  const authority = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  if (proxy && tls) {
    progress.step = 'tunnel';
    const status = await statusOf(socket, `CONNECT ${authority}`, authority);
    if (status !== 200) return { ...progress, status };
  }
  if (tls) {
    progress.step = 'tls';
    socket = await secured(socket, question, signal);
  }
  progress.step = 'request';
  const target = proxy && !tls ? `http://${authority}/v2/` : '/v2/';
  return { ...progress, status: await statusOf(socket, `GET ${target}`, authority.replace(/:(?:443|80)$/, '')) };
}

async function secured(socket: Socket, { host, authorities }: RegistryQuestion, signal: AbortSignal): Promise<Socket> {
  const { connect } = await import('node:tls');
  const ca = await certificatesIn(authorities ?? [], signal);
  signal.throwIfAborted();
  // Go takes any certificate of its pool for a root.
  const trust = { ca, rejectUnauthorized: authorities !== undefined, allowPartialTrustChain: true };
  const secure = connect({ socket, host, servername: isIP(host) ? undefined : host, ...trust });
  signal.addEventListener('abort', () => secure.destroy());
  await next(secure, 'secureConnect');
  return secure;
}

/** Each once, since a system keeps most both in a bundle and alone. */
async function certificatesIn(paths: readonly string[], signal: AbortSignal): Promise<string[]> {
  const inside = async (path: string): Promise<string[]> =>
    (await fs.promises.readdir(path).catch(() => undefined))?.map((name) => `${path}/${name}`) ?? [path];
  const files = (await Promise.all(paths.map(inside))).flat().slice(0, MOST_AUTHORITY_FILES);
  const texts = await Promise.all(
    files.map((file) => fs.promises.readFile(file, { encoding: 'latin1', signal }).catch(() => '')),
  );
  return [
    ...new Set(texts.flatMap((text) => text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [])),
  ];
}

async function statusOf(socket: Socket, request: string, host: string): Promise<number> {
  socket.write(`${request} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
  return new Promise((resolve, reject) => {
    let head = '';
    const read = (chunk: Buffer): void => {
      head += chunk.toString('latin1');
      if (!head.includes('\r\n\r\n') && head.length < 16 * 1024) return;
      socket.off('data', read);
      resolve(Number(/^HTTP\/[\d.]+ (\d{3})/.exec(head)?.[1] ?? 0));
    };
    socket.on('data', read).on('error', reject).once('close', reject);
  });
}

function next(socket: Socket, event: string): Promise<void> {
  return new Promise((resolve, reject) => socket.once(event, resolve).on('error', reject).once('close', reject));
}
