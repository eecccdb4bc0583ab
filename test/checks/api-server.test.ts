import t from 'tap';
import apiServer from '../../checks/api-server.ts';
import { issue } from '../support/authority.ts';
import { resultOf } from '../support/inspect.ts';

const CONF = '/etc/kubernetes/kubelet.conf';
const root = issue('kubernetes');
const server = (options = {}) => issue('kube-apiserver', { issuer: root, names: ['192.0.2.10'], ...options }).der;
const served = (...chain) => ({ outcome: 'served', chain });
const refused = { outcome: 'refused', chain: [] };

function judged(greeting, files = {}, kubelet = 'ActiveState=inactive', base = 'kubeadm-containerd-1.7') {
  const probes = {
    greeting: () => greeting,
    program: () => ({ exitCode: 0, stdout: `${kubelet}\n`, stderr: '' }),
    'system-lookup': () => ({ outcome: 'not-found', addresses: [] }),
    'name-server': () => ({ outcome: 'no-such-name', records: [] }),
  };
  const live = {
    '/etc/kubernetes/pki/ca.crt': root.cert,
    '/run/systemd/system': { dir: true },
    '/proc/uptime': '900.0 1\n',
  };
  return resultOf(apiServer, { base, files: { ...live, ...files }, probes });
}

t.test('passes a certificate that leads to the CA, directly or through another', async (t) => {
  const middle = issue('middle', { issuer: root });
  t.match(await judged(served(server())), { status: 'pass', summary: /kubelet trusts/ });
  t.equal((await judged(served(server({ issuer: middle }), middle.der))).status, 'pass');
});

const failures = {
  'a refused connection': [refused, /refuses the connection/],
  'a load balancer with no back end': [{ outcome: 'closed', chain: [] }, /connects, and then closes/],
  "a rebuilt cluster's CA of the same name": [served(server({ issuer: issue('kubernetes') })), /unknown authority/],
  'a certificate for another address': [served(server({ names: ['192.0.2.99'] })), /another name/],
  'an expired certificate': [served(server({ from: -9, until: -1 })), /has expired/],
  'a clock that is behind': [served(server({ from: 1 })), /not valid yet/],
};
for (const [name, [greeting, summary]] of Object.entries(failures))
  t.test(`fails ${name}`, async (t) => t.match(await judged(greeting), { summary, findings: [{ effect: 'cluster' }] }));

t.test('holds the certificate against tls-server-name', async (t) => {
  const files = { [CONF]: { replace: [['    server', '    tls-server-name: kubernetes\n    server']] } };
  t.equal((await judged(served(server({ names: ['kubernetes'] })), files)).status, 'pass');
});

t.test("fails for the node's own static pod only once it has had time to start", async (t) => {
  const files = { '/etc/kubernetes/manifests/kube-apiserver.yaml': 'kind: Pod\n' };
  const since = (seconds) => `ActiveState=active\nExecMainStartTimestampMonotonic=${seconds * 1e6}`;
  t.equal((await judged(refused, files)).status, 'skip');
  t.equal((await judged(refused, files, since(890))).status, 'warn');
  t.match((await judged(refused, files, since(10))).findings[0], { status: 'fail', fix: /kube-apiserver.yaml/ });
});

t.test('never fails a bootstrap host', async (t) => {
  const files = { '/etc/hosts': '192.0.2.5 api-int.okd.example.test\n' };
  t.match(await judged(refused, files, 'ActiveState=active', 'okd-bootstrap-4.12'), {
    status: 'skip',
    summary: /bootstrap/,
  });
});

t.test('leaves a dead name to api-dns, and a tree alone', async (t) => {
  const files = { [CONF]: { replace: [['192.0.2.10', 'api.example.test']] } };
  t.match(await judged(refused, files), { status: 'skip', summary: /see api-dns/ });
  t.equal((await resultOf(apiServer, 'hosts/kubeadm-containerd-1.7')).status, 'skip');
});

t.test('leaves a name that leads an OKD worker to itself to api-dns', async (t) => {
  const files = { '/etc/hosts': '127.0.0.1 api-int.okd.example.test\n' };
  t.match(await judged(refused, files, undefined, 'okd-worker-4.14'), { status: 'skip', summary: /api-dns/ });
});
