import type { Evidence } from '../../model/evidence.ts';

export interface ImageName {
  /** With its port, if it has one. */
  registry: string;
  /** The whole name, with the registry in front. */
  full: string;
  isShort: boolean;
}

/** A server from which a runtime would pull an image. */
export interface ImageSource {
  /** With a scheme. */
  url: string;
  /** Files and directories of authorities that it trusts for this server, besides the system's. */
  authorities: string[];
  /** It takes any certificate, and perhaps plain HTTP too. */
  insecure?: boolean;
  source?: Evidence;
}

export function imageName(image: string): ImageName {
  const registry = /^([^/]*[.:][^/]*|localhost)\//.exec(image)?.[1];
  return { registry: registry ?? 'docker.io', full: registry ? image : `docker.io/${image}`, isShort: !registry };
}

export function urlOfRegistry(registry: string): string {
  if (registry.includes('://')) return registry;
  return `https://${registry.replace(/^docker\.io(?=$|\/)/, 'registry-1.docker.io')}`;
}
