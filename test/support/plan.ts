// A planned OKD cluster, and a modelled network to check it against.
import { stringify } from 'yaml';
import { resultOf } from './inspect.ts';

export const DOMAIN = 'okd.example.test';
export const [FIRST, SECOND, BALANCER] = ['192.0.2.53', '192.0.2.54', '192.0.2.5'];
export const PASSWORD = 'dXNlcjpodW50ZXIy';

export function installConfig(changes = {}) {
  return stringify({
    apiVersion: 'v1',
    baseDomain: 'example.test',
    metadata: { name: 'okd' },
    controlPlane: { name: 'master', replicas: 3 },
    platform: { none: {} },
    pullSecret: JSON.stringify({ auths: { 'mirror.example.test:5000': { auth: PASSWORD } } }),
    ...changes,
  });
}

export function masterIgn(host, authority) {
  const source = `data:text/plain;charset=utf-8;base64,${Buffer.from(authority).toString('base64')}`;
  const config = { merge: [{ source: `https://${host}:22623/config/master` }] };
  return JSON.stringify({
    ignition: { config, security: { tls: { certificateAuthorities: [{ source }] } }, version: '3.2.0' },
  });
}

/** Names, or `*.` wildcards, with their records. */
export const ZONE = {
  [`api.${DOMAIN}`]: BALANCER,
  [`api-int.${DOMAIN}`]: BALANCER,
  [`*.apps.${DOMAIN}`]: '192.0.2.6',
  'mirror.example.test': '192.0.2.7',
  '5.2.0.192.in-addr.arpa': `api.${DOMAIN}`,
};

/** `zones` gives each name server its records, or the outcome of every query. */
export function judgePlan(
  check,
  { text = installConfig(), zones = { [FIRST]: ZONE }, greeting = undefined, files = {} } = {},
) {
  const reply = (zone, name) => {
    if (typeof zone === 'string') return { outcome: zone, records: [] };
    const record = zone[name] ?? zone[name.replace(/^[^.]+/, '*')];
    return record ? { outcome: 'found', records: [record], foundAs: name } : { outcome: 'no-such-name', records: [] };
  };
  const probes = {
    'name-server': ({ server, names }) => reply(zones[server], names[0]),
    'system-lookup': () => ({ outcome: 'unavailable', addresses: [] }),
    greeting: (visit) => ({ chain: [], ...greeting(visit) }),
  };
  const resolvConf = Object.keys(zones).map((server) => `nameserver ${server}\n`);
  const all = { '/plan/file': text, '/etc/resolv.conf': resolvConf.join(''), ...files };
  return resultOf(check, { base: 'linux', files: all, probes, settings: { installConfig: '/plan/file' } });
}
