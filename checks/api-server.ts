import { defineCheck } from '../src/facts/check.ts';
import { type ApiContact, apiContact } from '../src/facts/cluster/api-server.ts';
import { ownApiPod } from '../src/facts/cluster/own-pod.ts';
import type { Distrust } from '../src/facts/cluster/trust.ts';
import { connects, OUTCOME_TEXT } from '../src/facts/cluster/visit.ts';
import { hostAndPort } from '../src/facts/dns/names.ts';
import { pass, skip } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';

export default defineCheck({
  id: 'api-server',
  title: 'the API server connects, and presents a certificate that the kubelet trusts',
  needs: { api: apiContact, pod: ownApiPod },
  judge({ api, pod }) {
    const { endpoint, contact, distrust, verified } = api;
    const where = hostAndPort(endpoint.host, endpoint.port);
    const served = contact.outcome === 'served';
    if (served && !distrust) {
      const trust = verified
        ? 'with a certificate that the kubelet trusts'
        : 'and there is no CA here to verify it with';
      return pass(`${where} connects, ${trust}`, { evidence: [endpoint.source] });
    }
    if (!served && pod?.phase === 'later') return skip(`${where} is not served yet, and waits for ${pod.what}`);
    const problem = distrust ? untrusted(api, distrust, where) : unserved(api, where, pod?.what);
    if (pod && pod.phase !== 'due') return problem;
    return { ...problem, stops: 'cluster', transient: !distrust || distrust.kind === 'not-yet-valid' };
  },
});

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
