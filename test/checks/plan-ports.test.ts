import t from 'tap';
import ports from '../../checks/plan-ports.ts';
import { issue } from '../support/authority.ts';
import { BALANCER, DOMAIN, FIRST, installConfig, judgePlan, masterIgn } from '../support/plan.ts';

const all = (outcome, more = {}) => judgePlan(ports, { greeting: () => ({ outcome }), ...more });
const root = issue('root-ca');
const serving =
  (issuer) =>
  ({ name }) => ({ outcome: 'served', chain: [issue('server', { issuer, names: [name] }).der] });

t.test('keeps resolves, connects and serves apart', async (t) => {
  t.match(await all('refused', { zones: { [FIRST]: {} } }), { status: 'skip', summary: /do not resolve/ });
  t.match(await all('refused'), { status: 'fail', summary: /22623 does not connect/ });
  t.match(await all('closed'), { status: 'pass', summary: /connects; nothing serves it yet/ });
  t.match(await judgePlan(ports, { greeting: serving(root) }), { status: 'pass', summary: /connects and serves/ });
});

t.test('fails a load balancer that does not pass TLS through', async (t) => {
  t.match((await all('not-tls')).findings[0], { status: 'fail', fix: /mode tcp/ });
  const own = () => ({ outcome: 'served', chain: [issue('lb', { names: ['lb.example.test'] }).der] });
  t.match((await judgePlan(ports, { greeting: own })).findings[0], { status: 'fail', message: /is for lb\.example/ });
});

t.test('holds the config server against the CA in master.ign', async (t) => {
  const text = masterIgn(`api-int.${DOMAIN}`, root.cert);
  t.equal((await judgePlan(ports, { text, greeting: serving(root) })).status, 'pass');
  t.match((await judgePlan(ports, { text, greeting: serving(issue('root-ca')) })).findings[0], {
    summary: /22623/,
    fix: /different runs of the installer/,
  });
});

t.test("knows a running cluster's rotated signer, and a certificate without names", async (t) => {
  const text = masterIgn(`api-int.${DOMAIN}`, root.cert).replace('config/master', 'config/worker');
  t.match((await judgePlan(ports, { text, greeting: serving(issue('root-ca')) })).findings[0], {
    fix: /^If the cluster is running.*secret\/worker-user-data-managed/,
  });
  const greeting = (visit) =>
    visit.port === 22623
      ? { outcome: 'served', chain: [issue(visit.name, { issuer: root }).der] }
      : serving(root)(visit);
  const [nameless] = (await judgePlan(ports, { text, greeting })).findings;
  t.equal(nameless.cause, 'config-server-certificate-wrong-name');
  t.notMatch(nameless.fix, /load balancer/);
});

t.test('expects no listener where the cluster brings its own', async (t) => {
  const texts = [
    installConfig({ platform: { baremetal: { apiVIP: BALANCER } } }),
    installConfig({ controlPlane: { replicas: 1 } }),
    masterIgn(BALANCER, root.cert),
  ];
  for (const text of texts)
    t.match(await all('timeout', { text }), { status: 'skip', summary: /first host has booted/ });
});
