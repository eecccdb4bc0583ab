import { defineCheck } from '../src/facts/check.ts';
import { apiContact } from '../src/facts/cluster/api-server.ts';
import { ownApiPod } from '../src/facts/cluster/own-pod.ts';
import { type Fact, optional } from '../src/facts/fact.ts';
import { contactProblem, endingCertificate, healthProblem, whereIs } from '../src/faults/cluster/server.ts';
import { Broken } from '../src/model/errors.ts';
import { pass, skip } from '../src/model/finding.ts';

const now: Fact<Date> = ({ host, settings }) => {
  if (settings.join) throw new Broken('join', 'the server of the join command is asked instead');
  return host.now();
};

const needs = { now, api: apiContact, pod: ownApiPod, health: optional(healthProblem) };

export default defineCheck({
  id: 'api-server',
  title: 'the API server connects, is healthy, and presents a certificate that the kubelet trusts',
  needs,
  judge({ now, api, pod, health }) {
    const { endpoint, contact, distrust, verified } = api;
    if (contact.outcome !== 'served' && pod?.phase === 'later')
      return skip(`${whereIs(api)} is not served yet, and waits for ${pod.what}`);
    const excused = pod && pod.phase !== 'due';
    const problem = contactProblem(api, pod?.what);
    if (problem)
      return excused
        ? problem
        : { ...problem, stops: 'cluster', transient: !distrust || distrust.kind === 'not-yet-valid' };
    if (health) return excused ? { ...health, stops: undefined } : health;
    const trust = verified ? 'with a certificate that the kubelet trusts' : 'and there is no CA here to verify it with';
    return endingCertificate(api, now) ?? pass(`${whereIs(api)} connects, ${trust}`, { evidence: [endpoint.source] });
  },
});
