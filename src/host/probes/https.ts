import type { Socket } from 'node:net';
import type { DetailedPeerCertificate, TLSSocket } from 'node:tls';
import { isIP } from '../../model/address.ts';
import { codeOf } from '../../model/errors.ts';
import type { Probe } from '../host.ts';
import { afterListening } from '../patience.ts';

export interface Visit {
  /** An IP address, since a lookup here could not be cancelled. */
  address: string;
  port: number;
  /** The name to ask for, in TLS and in HTTP. */
  name: string;
  /** `GET /healthz`, or `CONNECT host:port` to a proxy. No credentials are ever sent. */
  request: string;
  tls: boolean;
  /** Also try the public authorities, which takes a while. */
  publicRoots?: boolean;
  timeoutMs: number;
}

export interface Greeting {
  /** The first three never connected. `closed`, `mute` and `not-tls` did, and got no further. */
  outcome: 'refused' | 'unreachable' | 'timeout' | 'closed' | 'mute' | 'not-tls' | 'served';
  /** The certificates that it presented, as base64 DER. */
  chain: string[];
  publiclyTrusted?: boolean;
  status?: number;
  /** How far the server's Date header is ahead of our clock. */
  aheadMs?: number;
}

const MOST_HEADER_BYTES = 16 * 1024;
const LONGEST_CHAIN = 10;

/** Sees how far one request gets: a connection, a handshake, an answer. It trusts nothing, and leaves judging to the caller. */
export const greeting: Probe<Visit, Greeting> = {
  id: 'greeting',
  async run(visit, signal) {
    const { connect } = await import('node:net');
    const tls = visit.tls ? await import('node:tls') : undefined;
    const { address, port, name, request, publicRoots, timeoutMs } = visit;
    const seen: Greeting = { outcome: 'timeout', chain: [] };
    if (signal.aborted || !isIP(address)) return seen;
    const plain = connect({ host: address, port });
    let socket: Socket = plain;
    await new Promise<void>((resolve) => {
      const done = afterListening(timeoutMs, signal, end);
      function end(): void {
        done();
        resolve();
      }
      function broke(error?: Error): void {
        if (seen.outcome === 'timeout') seen.outcome = codeOf(error) === 'ECONNREFUSED' ? 'refused' : 'unreachable';
        if (seen.outcome === 'mute')
          seen.outcome = /^ERR_SSL_(?:WRONG_VERSION|PACKET)/.test(codeOf(error) ?? '') ? 'not-tls' : 'closed';
        end();
      }
      function ask(): void {
        let head = '';
        socket.write(
          `${request} HTTP/1.1\r\nHost: ${name.includes(':') && !request.startsWith('CONNECT') ? `[${name}]` : name}\r\nConnection: close\r\n\r\n`,
        );
        socket.on('data', (chunk: Buffer) => {
          head += chunk.toString('latin1');
          if (!head.includes('\r\n\r\n') && head.length < MOST_HEADER_BYTES) return;
          Object.assign(seen, { outcome: 'served' }, readHead(head));
          end();
        });
      }
      plain.on('error', broke).once('connect', () => {
        seen.outcome = 'mute';
        const servername = isIP(name) ? undefined : name;
        const secure = tls?.connect({
          socket: plain,
          servername,
          host: name,
          rejectUnauthorized: false,
          ca: publicRoots ? undefined : [],
        });
        socket = secure ?? plain;
        socket.on('error', broke).on('close', () => broke());
        if (!secure) return ask();
        secure.once('secureConnect', () => {
          Object.assign(seen, { outcome: 'served', chain: chainOf(secure), publiclyTrusted: secure.authorized });
          ask();
        });
      });
    });
    const result = { ...seen };
    socket.destroy();
    plain.destroy();
    return result;
  },
};

export function chainOf(socket: TLSSocket): string[] {
  const chain = new Set<string>();
  let link: DetailedPeerCertificate | undefined = socket.getPeerCertificate(true);
  for (let count = 0; link?.raw && count < LONGEST_CHAIN; count++, link = link.issuerCertificate)
    chain.add(link.raw.toString('base64'));
  return [...chain];
}

function readHead(head: string): Pick<Greeting, 'status' | 'aheadMs'> {
  const status = /^HTTP\/[\d.]+ (\d{3})/.exec(head)?.[1];
  const date = Date.parse(/^date: (.{1,64})/im.exec(head)?.[1] ?? '');
  return { status: status ? Number(status) : undefined, aheadMs: Number.isNaN(date) ? undefined : date - Date.now() };
}
