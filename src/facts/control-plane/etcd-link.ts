import { canonicalAddress, isLoopback } from '../system/addresses.ts';
import type { PodFlag } from './manifest.ts';
import { flagOf, type Server } from './static-pods.ts';

/** An API server that has no etcd but the one on its own node. */
export interface EtcdLink {
  api: Server;
  servers: PodFlag;
  /** The static pod that listens there. */
  etcd?: Server;
}

function isLocal(url: string): boolean {
  const name = URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '') : '';
  return name === 'localhost' || isLoopback(canonicalAddress(name) ?? '');
}

export function etcdLink(all: readonly Server[]): EtcdLink | undefined {
  const api = all.find(({ component }) => component === 'kube-apiserver');
  const servers = api && flagOf(api, 'etcd-servers');
  const urls = servers?.value.split(',') ?? [];
  if (!api || !servers || !urls.every(isLocal)) return undefined;
  const listens = (server: Server): boolean =>
    urls.every((url) => flagOf(server, 'listen-client-urls')?.value.split(',').includes(url));
  return { api, servers, etcd: all.find(listens) };
}
