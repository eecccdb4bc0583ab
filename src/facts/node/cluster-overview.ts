import type { Sourced } from '../../model/evidence.ts';
import type { CertificateOverview, ClusterOverview } from '../../model/overview.ts';
import { credentials } from '../cluster/credentials.ts';
import { apiEndpoint } from '../cluster/endpoint.ts';
import { contentOf } from '../cluster/flaws.ts';
import type { Material } from '../cluster/kubeconfig.ts';
import { heldCertificates } from '../control-plane/certificates.ts';
import { attempt, type Fact, optional } from '../fact.ts';
import { podNetwork } from '../runtime/cni.ts';
import { type Certificate, pemFile, validityAt } from '../system/certificates.ts';
import { nodeName } from './node-name.ts';

/** A bundle of authorities may hold hundreds. */
const MOST_OF_A_FILE = 10;

type Found = [use: CertificateOverview['use'], path: string | undefined, certificates?: readonly Certificate[]];

const kubeletCertificates: Fact<Found[]> = async ({ host, get }) => {
  const { client, servingPair, clientAuthority } = await get(credentials);
  if (client.gap) throw client.gap;
  const state = client.value;
  const kubeconfig = state.kind === 'standalone' ? undefined : state.kubeconfig;
  const stored = state.kind === 'ready' ? state.stored : undefined;
  const own = stored ? { label: stored, path: stored, pem: host.digest(pemFile, stored) } : kubeconfig?.certificate;
  const pathOf = (material: Material | undefined): string | undefined => material?.path ?? kubeconfig?.path;
  return [
    ['client', pathOf(own), contentOf(own)?.certificates.slice(0, 1)],
    ['server-ca', pathOf(kubeconfig?.authority), contentOf(kubeconfig?.authority)?.certificates],
    ['serving', servingPair.value?.paths[0], servingPair.value?.certificates?.slice(0, 1)],
    ['client-ca', clientAuthority.value?.paths[0], clientAuthority.value?.certificates],
  ];
};

/** Built from its parts, since the URL as written may hold a password. */
const serverUrl: Fact<Sourced<string>> = async ({ get }) => {
  const { tls, host, port, source } = await get(apiEndpoint);
  return {
    value: `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${port}`,
    source: source && { path: source.path, line: source.line },
  };
};

/** From files alone: no server is asked. */
export const clusterOverview: Fact<ClusterOverview> = async ({ host, get }) => {
  const [name, server, network, own, held = []] = await Promise.all([
    get(attempt(nodeName)),
    get(attempt(serverUrl)),
    get(attempt(podNetwork)),
    get(attempt(kubeletCertificates)),
    get(optional(heldCertificates)),
  ]);
  const found = [
    ...(own.value ?? []),
    ...held.map(({ path, certificate }): Found => ['control-plane', path, certificate && [certificate]]),
  ];
  const timeText = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');
  const { chosen, directories, pluginTypes = [] } = network.value ?? {};
  const gaps = [name, server, network, own].flatMap(({ gap }) => gap?.message ?? []);
  if (directories && !chosen) gaps.push(`${directories.configs.value} has no CNI file that the runtime can load`);
  return {
    nodeName: name.value && { value: name.value.name, source: name.value.source },
    apiServer: server.value,
    cni: chosen && { path: chosen.path, network: chosen.name, plugins: pluginTypes },
    certificates: found.flatMap(([use, path = '', certificates = []]) =>
      certificates.slice(0, MOST_OF_A_FILE).map((one) => ({
        use,
        path,
        subject: one.subject,
        notBefore: timeText(one.notBefore),
        notAfter: timeText(one.notAfter),
        validity: validityAt(one, host.now()),
      })),
    ),
    gaps: [...new Set(gaps)],
  };
};
