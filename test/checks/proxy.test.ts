import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import proxy from '../../checks/proxy.ts';
import { resultOf } from '../support/inspect.ts';
import { writeCase } from '../support/tree.ts';

const base = 'kubeadm-containerd-1.7';
const ENV = '/etc/default/kubelet';
const PROXY = 'HTTPS_PROXY=http://192.0.2.3:3128\n';
const judged = (text, probes = undefined) => resultOf(proxy, { base, files: { [ENV]: text }, probes });

t.test('passes where the API server is reached directly', async (t) => {
  for (const text of ['', 'HTTP_PROXY=http://192.0.2.3\n', `${PROXY}no_proxy=localhost, 192.0.2.0/24\n`])
    t.equal((await judged(text)).status, 'pass', text);
  t.equal((await resultOf(proxy, { base, files: { '/etc/environment': PROXY } })).status, 'pass');
});

t.test('says why NO_PROXY does not apply', async (t) => {
  const reasons = {
    '': /NO_PROXY is not set/,
    'NO_PROXY=192.0.2.*': /write a network/,
    'NO_PROXY=localhost 192.0.2.10': /only commas/,
    'NO_PROXY=localhost\nno_proxy=192.0.2.10': /Go ignores no_proxy/,
  };
  for (const [text, message] of Object.entries(reasons))
    t.match((await judged(`${PROXY}${text}\n`)).findings[0], { status: 'warn', message });
});

t.test('sees DefaultEnvironment= on a host that has not pivoted, and hides the password', async (t) => {
  const files = {
    '/etc/systemd/system.conf.d/10.conf': '[Manager]\nDefaultEnvironment=HTTPS_PROXY="http://me:hunter2@proxy.test"\n',
  };
  const result = await resultOf(proxy, { base: 'okd/incident-hyperkube-missing', files });
  t.match(result.findings[0], { status: 'warn', message: /api-int/, fix: /NO_PROXY=api-int/ });
  t.notMatch(JSON.stringify(result), 'hunter2');
});

t.test('fails only when the proxy is seen to refuse', async (t) => {
  const answering = (status) => ({ greeting: () => ({ outcome: 'served', chain: [], status }) });
  t.match((await judged(PROXY, answering(403))).findings[0], { effect: 'cluster', message: /answers 403/ });
  t.equal((await judged(PROXY, answering(200))).status, 'warn');
});

t.test('its command extends NO_PROXY', async (t) => {
  const text = `${PROXY}NO_PROXY="localhost"\n`;
  const [{ commands }] = (await judged(text)).findings;
  const { root } = await writeCase({ base, files: { [ENV]: text } });
  await execa('sh', ['-c', commands[0].replace(ENV, root + ENV)]);
  t.equal((await judged(readFileSync(root + ENV, 'utf8'))).status, 'pass');
});
