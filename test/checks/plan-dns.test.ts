import t from 'tap';
import { stringify } from 'yaml';
import planDns from '../../checks/plan-dns.ts';
import { BALANCER, DOMAIN, FIRST, installConfig, judgePlan, masterIgn, SECOND, ZONE } from '../support/plan.ts';

const without = (label) => ({ ...ZONE, [`${label}.${DOMAIN}`]: undefined });

t.test('a pass gives the addresses, and says what it does not prove', async (t) => {
  for (const text of [installConfig(), masterIgn(`api-int.${DOMAIN}`, '')])
    t.match(await judgePlan(planDns, { text }), {
      status: 'pass',
      summary: /api-int\S+ resolves to 192\.0\.2\.5.*masters' own resolver/,
    });
});

t.test('fails each missing name, whatever the hosts file says', async (t) => {
  const files = { '/etc/hosts': `${BALANCER} api.${DOMAIN} api-int.${DOMAIN}\n` };
  for (const label of ['api', 'api-int', '*.apps']) {
    const { summary } = await judgePlan(planDns, { zones: { [FIRST]: without(label) }, files });
    t.equal(summary, `${label}.${DOMAIN} does not resolve`);
  }
});

t.test('asks every server', async (t) => {
  const second = (zone) => judgePlan(planDns, { zones: { [FIRST]: ZONE, [SECOND]: zone } });
  t.match((await second(without('api-int'))).findings[0], { status: 'fail', summary: /disagree/, fix: SECOND });
  t.match(await second('silent'), { status: 'warn', findings: { length: 2 } });
  t.match(await second({ ...ZONE, [`api.${DOMAIN}`]: '192.0.2.9' }), { status: 'warn', summary: /different/ });
});

t.test('no server, or none in reach, is one failure', async (t) => {
  t.match(await judgePlan(planDns, { zones: {} }), { summary: /is configured/, findings: { length: 1 } });
  t.match(await judgePlan(planDns, { zones: { [FIRST]: 'silent' } }), {
    summary: /is reachable/,
    findings: { length: 1 },
  });
});

t.test('asks only for what the platform leaves to the user', async (t) => {
  const on = (platform) =>
    judgePlan(planDns, { text: installConfig({ platform }), zones: { [FIRST]: without('api-int') } });
  t.equal((await on({ baremetal: { apiVIPs: [BALANCER], ingressVIPs: ['192.0.2.6'] } })).status, 'pass');
  t.match(await on({ vsphere: { apiVIP: '192.0.2.99' } }), { status: 'warn', summary: /virtual address/ });
  t.equal((await on({ vsphere: { vCenter: 'vc.example.test' } })).status, 'fail');
  t.match(await on({ aws: { region: 'eu-west-1' } }), { status: 'unknown', summary: /no name was tried/ });
});

const host = (hostname, server, ipv4 = { address: [{ ip: '192.0.2.10' }] }) => ({
  hostname,
  networkConfig: { interfaces: [{ ipv4 }], 'dns-resolver': { config: { server } } },
});

/** This machine has only the first server, which knows every name. */
function agentInstall(hosts, second, changes = {}) {
  const files = {
    '/plan/agent-config.yaml': stringify({ kind: 'AgentConfig', hosts }),
    '/etc/resolv.conf': `nameserver ${FIRST}\n`,
  };
  const text = installConfig({ controlPlane: { replicas: hosts.length }, ...changes });
  return judgePlan(planDns, { text, files, zones: { [FIRST]: ZONE, [SECOND]: second } });
}

t.test('asks the servers that agent-config.yaml gives each host', async (t) => {
  const hosts = [host('master-0', [FIRST]), host('master-1', [SECOND])];
  t.match(await agentInstall(hosts, ZONE), { status: 'pass', summary: /servers of agent-config.yaml were asked/ });
  t.match((await agentInstall(hosts, without('api-int'))).findings[0], {
    status: 'fail',
    message: /192\.0\.2\.54, which master-1 will ask/,
  });
  const imageDigestSources = [{ mirrors: ['mirror.example.test:5000/okd'] }];
  const noMirror = { ...ZONE, 'mirror.example.test': undefined };
  t.match((await agentInstall(hosts, noMirror, { imageDigestSources })).findings[0], {
    cause: 'registry-name-unknown',
  });
});

t.test("a host's server that this machine cannot reach is unknown", async (t) => {
  for (const others of [[], [host('master-1', [FIRST])]])
    t.match(await agentInstall([host('master-0', [SECOND]), ...others], 'silent'), {
      status: 'unknown',
      summary: /of master-0, could not be tried/,
    });
});

t.test('a static address needs a name server, and DHCP brings one', async (t) => {
  t.match(await agentInstall([host('master-0', [])]), { status: 'fail', summary: 'master-0 will have no name server' });
  t.match(await agentInstall([host('master-0', [], { dhcp: true })]), { status: 'pass', summary: /proves nothing/ });
  t.equal((await agentInstall([host('master-0', [], { dhcp: true, 'auto-dns': false })])).status, 'fail');
});
