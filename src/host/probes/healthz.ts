import { codeOf } from '../../model/errors.ts';
import type { Probe } from '../host.ts';
import { afterListening } from '../patience.ts';

const TIMEOUT_MS = 3000;
const MOST_BYTES = 4096;

/** `trouble` completes "The endpoint ...". `failing` names the kubelet's own checks that do not hold. */
export type Health = { status: number; failing: string[]; trouble?: undefined } | { trouble: string };

export const healthz: Probe<{ address: string; port: number }, Health> = {
  id: 'healthz',
  async run({ address, port }, runIsOver) {
    const { get } = await import('node:http');
    const patience = new AbortController();
    const { signal } = patience;
    const stopListening = afterListening(TIMEOUT_MS, runIsOver, () => patience.abort());
    if (runIsOver.aborted) patience.abort();
    return new Promise<Health>((resolve) => {
      const onError = (error: unknown): void =>
        resolve({
          trouble: signal.aborted
            ? `did not answer within ${TIMEOUT_MS / 1000} s`
            : `cannot be reached (${codeOf(error)})`,
        });
      const request = get({ host: address, port, path: '/healthz', agent: false, signal }, (response) => {
        let body = '';
        const finish = (): void => {
          const failing = [...body.matchAll(/^\[-\]([\w-]+) /gm)].map(([, name = '']) => name);
          resolve({ status: response.statusCode ?? 0, failing });
          request.destroy();
        };
        response.on('error', onError).on('end', finish);
        response.on('data', (chunk) => {
          body += chunk;
          if (body.length > MOST_BYTES) finish();
        });
      }).on('error', onError);
    }).finally(stopListening);
  },
};
