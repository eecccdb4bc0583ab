import { defineCheck, type Outcome } from '../src/facts/check.ts';
import type { Distrust } from '../src/facts/cluster/trust.ts';
import { connects, OUTCOME_TEXT } from '../src/facts/cluster/visit.ts';
import { hostAndPort } from '../src/facts/dns/names.ts';
import { type Plan, plan } from '../src/facts/plan/plan.ts';
import { API_PORT, type PlannedPort, plannedPorts } from '../src/facts/plan/services.ts';
import type { CauseId } from '../src/model/causes/index.ts';
import { pass, skip } from '../src/model/finding.ts';
import type { Fix } from '../src/model/fix.ts';
import { fixOf } from '../src/model/problem.ts';

const PASS_THROUGH = 'Make the load balancer pass TCP through (in haproxy: mode tcp), without ending TLS.';
const REGENERATE = 'create the Ignition configs again in an empty directory, and boot every host from that one set';

export default defineCheck({
  id: 'plan-ports',
  title: "the planned cluster's ports 6443 and 22623 answer, as far as they can yet",
  scope: 'plan',
  needs: { plan, ports: plannedPorts },
  judge: ({ plan, ports }) => ports.map((port) => judgePort(port, plan)),
});

function judgePort({ name, port, contact, distrust }: PlannedPort, plan: Plan): Outcome {
  const where = hostAndPort(name, port);
  if (!contact) return skip(`${name} does not resolve (see plan-dns)`);
  const { outcome, address, status = 200 } = contact;
  const evidence = [plan.domain?.source ?? { path: plan.path }];
  const seen = { evidence, observed: `${hostAndPort(address, port)} ${OUTCOME_TEXT[outcome]}` };
  const lead = name === address ? where : `${where} resolves, and`;
  if (!connects(contact)) {
    if (!plan.needsLoadBalancer) return skip(`${where} cannot be tried until the cluster's first host has booted`);
    const users = port === API_PORT ? 'Nothing can reach the API' : 'Masters cannot fetch their config';
    return {
      ...seen,
      cause: port === API_PORT ? 'api-unreachable' : 'config-server-unreachable',
      stops: 'cluster',
      summary: `${where} does not connect`,
      message: `${lead} ${OUTCOME_TEXT[outcome]}. A load balancer should listen there even before the bootstrap boots. ${users} without it.`,
      fix: `Make the load balancer at ${address} listen on TCP port ${port}, with the bootstrap and the masters as back ends, and open that port in its firewall. Under SELinux, haproxy needs setsebool -P haproxy_connect_any 1.`,
    };
  }
  if (outcome === 'not-tls') {
    const message = `${where} answers in plain text, where its clients speak TLS.`;
    return {
      cause: 'api-not-tls',
      ...seen,
      stops: 'cluster',
      summary: `${where} does not speak TLS`,
      message,
      fix: PASS_THROUGH,
    };
  }
  if (outcome !== 'served')
    return pass(`${lead} connects; nothing serves it yet, as is normal before the bootstrap is up`, seen);
  if (distrust) {
    const message = `${where} serves, but its certificate ${distrust.text}, so its clients will refuse it.`;
    const summary = `${where} serves a certificate that will be refused`;
    const [cause, fix] = (port === API_PORT ? causeAndFix : configServerCause)(distrust, plan);
    return { ...seen, cause, stops: 'cluster', summary, message, fix, transient: false };
  }
  if (status < 500) return pass(`${name === address ? where : `${where} resolves,`} connects and serves`, seen);
  return {
    cause: 'api-unhealthy',
    ...seen,
    summary: `${where} serves, but is not healthy`,
    message: `${where} answers ${status} to /healthz.`,
    transient: true,
  };
}

/** A cluster that has run for long has its own ways to a certificate that a new worker refuses. */
function configServerCause(distrust: Distrust, plan: Plan): [CauseId, Fix] {
  const [, fix] = causeAndFix(distrust, plan);
  if (distrust.kind === 'name') {
    const cause = 'config-server-certificate-wrong-name';
    return [cause, distrust.nameless ? fixOf({ cause }) : { ...fix, alternatives: [fixOf({ cause }).text] }];
  }
  if (distrust.kind !== 'authority') return ['config-server-untrusted', fix];
  const rotated = `If the cluster is running already, the signer was rotated since ${plan.path} was made. Fetch it anew: oc extract -n openshift-machine-api secret/${plan.pool ?? 'worker'}-user-data-managed --keys=userData --to=-.`;
  const [text, other] = plan.pool === 'master' ? [fix.text, rotated] : [rotated, `During an install: ${fix.text}`];
  return ['config-server-untrusted', { text, alternatives: [other] }];
}

function causeAndFix({ kind }: Distrust, { path }: Plan): [CauseId, Fix] {
  if (kind === 'name')
    return [
      'api-certificate-wrong-name',
      { text: `${PASS_THROUGH} Make sure that its back ends are this cluster's hosts.` },
    ];
  if (kind === 'authority') {
    const text = `${path} and the bootstrap come from different runs of the installer, or a host of an earlier cluster is still a back end. Remove it, or ${REGENERATE}.`;
    return ['api-certificate-untrusted', { text }];
  }
  const text = `Make sure that the clocks of this machine and the installer's are right. Then ${REGENERATE} within 24 hours.`;
  return ['api-certificate-expired', { text }];
}
