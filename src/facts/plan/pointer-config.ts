import { isRecord } from '../../model/yaml.ts';
import { parseEndpoint } from '../cluster/endpoint.ts';
import { isAddress } from '../dns/names.ts';
import { encodedCertificates } from '../system/certificates.ts';
import type { ParsedPlan } from './plan.ts';

export const CONFIG_SERVER_PORT = 22_623;

function sourcesAt(value: unknown, ...keys: string[]): string[] {
  const list = keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
  return [list].flat().flatMap((item) => (isRecord(item) && typeof item.source === 'string' ? [item.source] : []));
}

/** master.ign or worker.ign, which only point at the machine config server. */
export function fromPointerConfig(path: string, ignition: Record<string, unknown>): ParsedPlan {
  const urls = ['merge', 'append', 'replace'].flatMap((key) => sourcesAt(ignition, 'config', key));
  const { host } = urls.map(parseEndpoint).find((endpoint) => endpoint?.port === CONFIG_SERVER_PORT) ?? {};
  if (!host) {
    const refusal = `is an Ignition config that does not point at port ${CONFIG_SERVER_PORT}; give master.ign or worker.ign, not bootstrap.ign`;
    return { refusal };
  }
  const [named, virtual] = [host.startsWith('api-int.'), isAddress(host)];
  if (!named && !virtual) return { refusal: `points at ${host}, which is neither api-int nor an address` };
  const authorities = sourcesAt(ignition, 'security', 'tls', 'certificateAuthorities').flatMap((source) =>
    encodedCertificates(Buffer.from(source.split(';base64,')[1] ?? '', 'base64').toString()),
  );
  const source = { path, text: `https://${host}:${CONFIG_SERVER_PORT}` };
  return {
    plan: {
      path,
      domain: named ? { value: host.slice('api-int.'.length), source } : undefined,
      provider: named ? 'user' : 'nodes',
      needsInternalName: named,
      needsLoadBalancer: named,
      vips: { api: virtual ? [host] : [], ingress: [] },
      configAuthorities: authorities.length > 0 ? authorities : undefined,
      pool: /\/config\/([a-z0-9-]{1,63})\b/.exec(urls.join(' '))?.[1],
      mirrors: [],
    },
  };
}
