import type { IncomingMessage } from 'node:http';
import { isIP } from '../../model/address.ts';
import { LIMITS } from '../../model/limits.ts';
import { redact } from '../../model/redact.ts';
import { clipped } from '../../model/text.ts';
import { isRecord } from '../../model/yaml.ts';
import type { Files, Probe } from '../host.ts';
import { afterListening } from '../patience.ts';
import { chainOf } from './https.ts';

export const API_REQUEST = 'api-request';

export interface ApiRequest {
  /** An IP address, since a lookup here could not be cancelled. */
  address: string;
  port: number;
  /** The name to ask for, in TLS and in HTTP. */
  name: string;
  path: string;
  /** Tells one login's answers from another's. Never the secret itself. */
  as: string;
  timeoutMs: number;
}

/** PEM text, and a bearer token. */
export interface Login {
  cert?: string;
  key?: string;
  token?: string;
}

/** What must stay out of a snapshot, and so out of the probe's input and result. */
export interface Caller<Value> {
  login(files: Files): Login;
  /** Nothing is sent unless this accepts the server's certificates, given as base64 DER. */
  trusts(chain: string[]): boolean;
  /** Takes what is needed from a body, parsed if it is JSON. */
  read(body: unknown, status: number): Value | undefined;
}

export interface ApiAnswer<Value> {
  /** Without one, `trouble` completes "the server ...". */
  status?: number;
  trouble?: string;
  /** The server's own words for a refusal. */
  message?: string;
  /** By the server's clock, in milliseconds since the epoch. */
  time?: number;
  value?: Value;
}

/** One GET from an API server. It follows no redirect. */
export function apiRequest<Value>(caller: Caller<Value>): Probe<ApiRequest, ApiAnswer<Value>> {
  return {
    id: API_REQUEST,
    async run({ address, port, name, path, timeoutMs }, signal, files) {
      const [{ connect }, { get }] = await Promise.all([import('node:tls'), import('node:http')]);
      if (signal.aborted || !isIP(address)) return { trouble: 'was not asked' };
      const { cert, key, token } = caller.login(files);
      let close = (): void => undefined;
      const answer = await new Promise<ApiAnswer<Value>>((resolve, reject) => {
        const servername = isIP(name) ? undefined : name;
        const socket = connect({ host: address, port, servername, cert, key, ca: [], rejectUnauthorized: false });
        const done = afterListening(timeoutMs, signal, () => resolve({ trouble: 'does not answer in time' }));
        close = () => {
          done();
          socket.destroy();
        };
        const send = async (): Promise<ApiAnswer<Value>> => {
          if (!caller.trusts(chainOf(socket))) return { trouble: 'has a certificate that cannot be verified' };
          const headers = {
            host: `${name.includes(':') ? `[${name}]` : name}:${port}`,
            accept: 'application/json, */*',
            'user-agent': 'kubelet-preflight',
            ...(token && { authorization: `Bearer ${token}` }),
          };
          const response = await new Promise<IncomingMessage>((answered, failed) =>
            get({ createConnection: () => socket, path, headers }, answered).on('error', failed),
          );
          return readAnswer(response, caller, token);
        };
        socket.on('error', reject).once('secureConnect', () => send().then(resolve, reject));
      }).catch(() => ({ trouble: 'gives no HTTP answer to this login' }));
      close();
      return answer;
    },
  };
}

async function readAnswer<Value>(
  response: IncomingMessage,
  { read }: Caller<Value>,
  token: string | undefined,
): Promise<ApiAnswer<Value>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.fileBytes) return { trouble: 'gives an answer that is too large' };
    chunks.push(chunk);
  }
  const { statusCode: status = 0, headers } = response;
  const body = parsed(Buffer.concat(chunks).toString());
  const said = isRecord(body) && body.kind === 'Status' && typeof body.message === 'string' ? body.message : '';
  const message = clipped(redact(token ? said.replaceAll(token, '') : said), 400) || undefined;
  return { status, message, time: Date.parse(headers.date ?? '') || undefined, value: read(body, status) };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
