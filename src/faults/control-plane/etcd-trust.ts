import { type EtcdLink, etcdLink } from '../../facts/control-plane/etcd-link.ts';
import { namedFile } from '../../facts/control-plane/named-files.ts';
import { flagOf, isSettled, isStillThere, type Server, servers } from '../../facts/control-plane/static-pods.ts';
import type { Fact, Host } from '../../facts/fact.ts';
import { type Certificate, pemFile } from '../../facts/system/certificates.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';

type Side = Exclude<keyof EtcdLink, 'servers'>;

/** Who shows a certificate, and who holds it against which CAs. */
const HANDSHAKES: readonly [shows: Side, certificate: string, verifies: Side, authorities: string][] = [
  ['api', 'etcd-certfile', 'etcd', 'trusted-ca-file'],
  ['etcd', 'cert-file', 'api', 'etcd-cafile'],
];

function certificatesOf(
  host: Host,
  server: Server,
  name: string,
): { path: string; source: Evidence; certificates: Certificate[] } | undefined {
  const flag = flagOf(server, name);
  const path = flag && namedFile(server, flag).hostPath;
  if (!flag || !isSettled(host, path)) return undefined;
  const pem = host.digest(pemFile, path);
  if (pem.problem !== undefined || pem.certificates.length === 0 || pem.damaged.length > 0) return undefined;
  return { path, source: flag.source, certificates: pem.certificates };
}

/** Go finds a certificate's CA by its name, so without such a name no key can make up for it. */
export const etcdTrustProblems: Fact<Problem[]> = async ({ host, get }) => {
  const { api, etcd, servers: urls } = etcdLink(await get(servers)) ?? {};
  if (!api || !etcd || !urls?.value.startsWith('https:')) return [];
  const sides = { api, etcd };
  return HANDSHAKES.flatMap(([shows, certificate, verifies, authorities]): Problem[] => {
    const own = certificatesOf(host, sides[shows], certificate);
    const trusted = certificatesOf(host, sides[verifies], authorities);
    if (!own || !trusted) return [];
    const names = trusted.certificates.map(({ subject }) => subject);
    if (own.certificates.some(({ subject, issuer }) => names.includes(issuer) || names.includes(subject))) return [];
    if (!isStillThere(host, api.pod)) return [];
    return [
      {
        cause: 'etcd-certificate-refused',
        stops: 'cluster',
        message: `The API server cannot use etcd: ${own.path} is issued by ${own.certificates[0]?.issuer}, and ${sides[verifies].component} trusts only ${listed(names)}, in ${trusted.path}.`,
        evidence: [own.source, trusted.source],
        fix: `Have ${own.path} issued by etcd's CA, or correct the flag that names the wrong file. Then restart both pods.`,
      },
    ];
  });
};
