import t from 'tap';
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
  t.equal((await on({ aws: { region: 'eu-west-1' } })).status, 'skip');
});
