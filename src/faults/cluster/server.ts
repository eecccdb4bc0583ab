// What keeps a client from an API server: no way there, a certificate that it refuses, or the server's own health.
import { ANONYMOUS, clientOf } from '../../facts/cluster/api-client.ts';
import { type ApiContact, apiContact } from '../../facts/cluster/api-server.ts';
import { kubeletLogin } from '../../facts/cluster/kubelet-login.ts';
import { HEALTH } from '../../facts/cluster/questions.ts';
import type { Distrust } from '../../facts/cluster/trust.ts';
import { connects, OUTCOME_TEXT } from '../../facts/cluster/visit.ts';
import { hostAndPort } from '../../facts/dns/names.ts';
import type { Fact } from '../../facts/fact.ts';
import { certificateOf, dateText, describeCertificate } from '../../facts/system/certificates.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { endsSoon, isLongLived } from './certificates.ts';

export const whereIs = ({ endpoint }: Pick<ApiContact, 'endpoint'>): string =>
  hostAndPort(endpoint.host, endpoint.port);

/** `pod` is the static pod of this node that the way there depends on. */
export function contactProblem(api: ApiContact, pod?: string): Problem | undefined {
  if (api.distrust) return untrusted(api, api.distrust, whereIs(api));
  return api.contact.outcome === 'served' ? undefined : unserved(api, whereIs(api), pod);
}

/** A server that lets nobody in without a login shows its health only to the kubelet's. */
export const healthProblem: Fact<Problem | undefined> = async ({ host, get }) => {
  const api = await get(apiContact);
  const { outcome, status } = api.contact;
  if (outcome !== 'served' || api.distrust || !api.endpoint.tls) return undefined;
  const needsLogin = status === 401 || status === 403;
  if (status !== undefined && status < 500 && !needsLogin) return undefined;
  const ask = needsLogin ? (await get(kubeletLogin)).ask : clientOf(host, api, undefined, ANONYMOUS);
  const answer = await ask(HEALTH);
  const latest = answer.status ?? status;
  if (latest !== undefined) return latest >= 500 ? unhealthy(api, latest, answer.value) : undefined;
  const message = `${whereIs(api)} completes the TLS handshake, and twice gave no answer to /healthz.`;
  return { ...unhealthy(api, latest), message };
};

export function unhealthy(api: ApiContact, status: number | undefined, failing: readonly string[] = []): Problem {
  const starting = failing.length > 0 && failing.every((name) => /^(?:poststarthook|autoregister)/.test(name));
  const ofEtcd = failing.some((name) => name.startsWith('etcd'));
  return {
    cause: ofEtcd ? 'etcd-unreachable' : 'api-server-unhealthy',
    stops: starting ? undefined : 'cluster',
    basis: 'seen',
    transient: true,
    summary: `the API server at ${whereIs(api)} is ${starting ? 'still starting' : 'unhealthy'}`,
    message: `${whereIs(api)} answers ${status} to /healthz${failing.length > 0 ? `, and says that ${listed(failing)} failed` : ''}.`,
    evidence: [api.endpoint.source],
  };
}

export function endingCertificate(api: ApiContact, now: Date): Problem | undefined {
  const [der] = api.contact.chain;
  const leaf = der && api.verified ? describeCertificate(certificateOf(Buffer.from(der, 'base64'))) : undefined;
  if (!leaf || !isLongLived(leaf) || !endsSoon(leaf, now)) return undefined;
  return {
    cause: 'api-certificate-expiring',
    basis: 'seen',
    message: `The certificate of ${whereIs(api)} expires on ${dateText(leaf.notAfter)}. From then on no kubelet trusts it.`,
    evidence: [api.endpoint.source],
  };
}

function unserved({ endpoint, contact }: ApiContact, where: string, pod?: string): Problem {
  const happens = OUTCOME_TEXT[contact.outcome];
  const advice = connects(contact)
    ? `Something listens on ${where}, with no API server behind it. Look at the load balancer's back ends, and make sure that it passes TLS through.`
    : `Make sure that the API server or its load balancer runs at ${contact.address}, and that routes and firewalls let this host reach TCP port ${endpoint.port}. If it has moved, correct the server in ${endpoint.source?.path ?? '--api-server'}.`;
  return {
    cause: contact.outcome === 'not-tls' ? 'api-not-tls' : 'api-unreachable',
    summary: `${where} ${happens}`,
    message: `This host cannot reach its API server: ${where} ${happens}.`,
    evidence: [endpoint.source],
    observed: `${hostAndPort(contact.address, endpoint.port)} ${happens}`,
    fix: pod
      ? `It depends on ${pod}. Find its container with crictl ps -a, and read why it fails with crictl logs ID.`
      : advice,
  };
}

function untrusted({ endpoint }: ApiContact, { kind, text }: Distrust, where: string): Problem {
  const authority = endpoint.kubeconfig?.authority;
  const causes = {
    authority: [
      'api-certificate-untrusted',
      'is signed by an unknown authority',
      `If the cluster was rebuilt or its CA replaced, update ${authority?.label}, or join this node again. Otherwise something else answers at ${where}, such as a load balancer that ends TLS itself.`,
    ],
    name: [
      'api-certificate-wrong-name',
      'is for another name',
      `Add ${endpoint.host} to the API server's certificate (in kubeadm: apiServer.certSANs), or use a name that it has.`,
    ],
    expired: [
      'api-certificate-expired',
      'has expired',
      "If this host's clock is right, renew the certificate on the control plane (in kubeadm: kubeadm certs renew all), and restart the API server.",
    ],
    'not-yet-valid': ['clock-behind', 'is not valid yet', "Correct this host's clock, or that of the control plane."],
  } as const;
  const [cause, state, fix] = causes[kind];
  return {
    cause,
    summary: `the certificate of ${where} ${state}`,
    message: `The kubelet will refuse its API server at ${where}, whose certificate ${text}.`,
    evidence: [endpoint.source, kind === 'authority' ? authority?.source : undefined],
    neverHolds: kind === 'expired' || kind === 'not-yet-valid' ? 'it depends on the clock' : undefined,
    fix,
  };
}
