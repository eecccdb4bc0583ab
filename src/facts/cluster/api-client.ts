import { type ApiAnswer, apiRequest, type Caller } from '../../host/probes/api-request.ts';
import type { Host } from '../fact.ts';
import type { ApiContact } from './api-server.ts';
import { distrustOf } from './trust.ts';

const API_ANSWER_MS = 3000;

/** A path, and what to keep of its answer. */
export interface Question<Value> {
  path: string;
  read: Caller<Value>['read'];
}

export type Ask = <Value>(question: Question<Value>) => Promise<ApiAnswer<Value>>;

export interface Identity {
  /** Whose login it is, such as a file's path. */
  as: string;
  login: Caller<unknown>['login'];
}

export const ANONYMOUS: Identity = { as: 'nobody', login: () => ({}) };

/** Asks the server that answered `contact`. Without authorities to verify it with, no token is sent. */
export function clientOf(
  host: Host,
  { endpoint, contact }: Pick<ApiContact, 'endpoint' | 'contact'>,
  trusted: readonly string[] | undefined,
  { as, login }: Identity,
): Ask {
  const name = endpoint.kubeconfig?.serverName ?? endpoint.host;
  const caller: Omit<Caller<unknown>, 'read'> = trusted
    ? { login, trusts: (chain) => chain.length > 0 && !distrustOf(chain, trusted, name, host.now()) }
    : { login: (files) => ({ ...login(files), token: undefined }), trusts: () => true };
  const target = { address: contact.address, port: endpoint.port, name };
  return ({ path, read }) =>
    host.probe(apiRequest({ ...caller, read }), { ...target, path, as, timeoutMs: API_ANSWER_MS });
}
