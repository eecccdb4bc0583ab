import t from 'tap';
import apiServer from '../../checks/api-server.ts';
import credentials from '../../checks/credentials.ts';
import registration from '../../checks/registration.ts';
import { issue } from '../support/authority.ts';
import {
  ago,
  authority,
  base64,
  joinedTo,
  KUBECONFIG,
  NODE,
  nodePair,
  nodeWith,
  onLiveNode,
  REQUESTS,
  STORED,
  startApiServer,
  TOKEN,
} from '../support/cluster.ts';

const BOOTSTRAP = '/etc/kubernetes/bootstrap-kubelet.conf';
const CONFIG = '/var/lib/kubelet/config.yaml';

function kubeconfig({ address }, user, trust = { 'certificate-authority-data': base64(authority.cert) }) {
  return JSON.stringify({
    clusters: [{ name: 'c', cluster: { server: `https://${address}`, ...trust } }],
    contexts: [{ name: 'c', context: { cluster: 'c', user: 'u' } }],
    'current-context': 'c',
    users: [{ name: 'u', user }],
  });
}

const waiting = (server, token = TOKEN, trust = undefined) => ({
  '/var/lib/kubelet/pki': null,
  [STORED]: null,
  [BOOTSTRAP]: kubeconfig(server, { token }, trust),
});

async function asked(t, routes, { files = () => ({}), checks = [registration], serving = {}, ...node } = {}) {
  const server = await startApiServer(t, routes, serving);
  return { server, ...(await onLiveNode(checks, { files: { ...joinedTo(server), ...files(server) }, ...node })) };
}

const notReady = (message, seconds) => ({
  [NODE]: nodeWith({ status: 'False', message, lastTransitionTime: ago(seconds) }),
});
const ready = { [NODE]: nodeWith() };
const version = (gitVersion) => ({ ...ready, '/version': { gitVersion } });
const foreign = () => ({ [STORED]: nodePair({ issuer: issue('kubernetes') }) });
const otherBoot = { [NODE]: nodeWith({}, { status: { nodeInfo: { bootID: 'b' } } }) };
const ownBoot = () => ({ '/proc/sys/kernel/random/boot_id': 'a\n' });
const old = (server) => ({ [STORED]: null, '/var/lib/kubelet/pki': null, [KUBECONFIG]: embedded(server) });
const embedded = (server, pair = base64(nodePair())) =>
  kubeconfig(server, { 'client-certificate-data': pair, 'client-key-data': pair });

const rows = {
  'a Ready node': ['pass', undefined, ready],
  'a login that is embedded': ['pass', undefined, ready, { files: old }],
  'a certificate of an earlier cluster': ['fail', 'credentials-refused', ready, { files: foreign }],
  "a login without a node's rights": ['fail', 'node-not-authorized', { [NODE]: 403 }],
  'a deleted Node': ['fail', 'node-deleted', {}, { files: old }],
  'no Node just after the start': ['warn', 'node-deleted', {}, { files: old, runsFor: 3 }],
  'no Node just after the certificate came': ['warn', 'node-deleted', {}],
  'no Node and no kubelet': ['pass', undefined, {}, { runsFor: null }],
  'a new node without its network': ['warn', 'node-not-ready', notReady('NetworkReady=false', 300), { runsFor: 300 }],
  'a node that stays NotReady': ['fail', 'node-not-ready', notReady('something new', 300)],
  'NotReady from before the reboot': ['warn', 'node-not-ready', notReady('something new', 9000), { runsFor: 5 }],
  'a cordoned node': ['warn', 'node-unschedulable', { [NODE]: nodeWith({}, { spec: { unschedulable: true } }) }],
  'a clone that reports as this Node': ['warn', 'node-name-taken', otherBoot, { files: ownBoot }],
  'the boot id from before the reboot': ['pass', undefined, otherBoot, { files: ownBoot, runsFor: 2 }],
  'kubelet 1.34 under 1.30': ['fail', 'version-skew', version('v1.30.3'), { kubelet: '1.34.3' }],
  'kubelet 1.34 under 1.33': ['warn', 'version-skew', version('v1.33.0'), { kubelet: '1.34.3' }],
  'kubelet 1.29 under 1.32': ['pass', undefined, version('v1.32.9-eks-1')],
  'kubelet 1.29 under 1.33': ['warn', 'version-skew', version('v1.33.0')],
  'a good bootstrap token': ['pass', undefined, {}, { files: waiting }],
  'an expired bootstrap token': [
    'fail',
    'join-token-invalid',
    {},
    { files: (one) => waiting(one, 'oldold.0123456789abcdef') },
  ],
  'a token that may not ask': ['fail', 'node-not-authorized', { [REQUESTS]: 403 }, { files: waiting }],
  'a server in trouble': ['skip', undefined, { [NODE]: 500 }],
  'an answer that is no Node': ['unknown', undefined, { [NODE]: '<html>' }],
  'an answer past the limit': ['unknown', undefined, { [NODE]: 'x'.repeat(5 << 20) }],
};
for (const [name, [status, cause, routes, node]] of Object.entries(rows)) {
  t.test(`${name}: ${status}`, async (t) => {
    const { finding, server } = await asked(t, routes, node);
    t.same([finding.status, finding.cause], [status, cause], finding.summary);
    t.same([...new Set(server.seen.map(({ method }) => method))], ['GET']);
  });
}

t.test('sends no token to a server that it cannot verify, and uses no plugin', async (t) => {
  const plugin = { exec: { command: '/bin/sh', apiVersion: 'client.authentication.k8s.io/v1beta1' } };
  const unflagged = {
    '/usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf': {
      replace: [[`--bootstrap-kubeconfig=${BOOTSTRAP} `, '']],
    },
  };
  for (const node of [
    { files: waiting, serving: { issuer: issue('kubernetes') } },
    { files: (server) => waiting(server, TOKEN, { 'insecure-skip-tls-verify': true }) },
    { files: (server) => ({ ...unflagged, [KUBECONFIG]: kubeconfig(server, plugin) }) },
  ]) {
    const { result, server } = await asked(t, ready, node);
    t.equal(result.status, 'skip', result.summary);
    t.same(
      server.seen.filter(({ path, token }) => token || path !== '/healthz'),
      [],
    );
  }
});

const request = (signer, seconds, conditions = []) => ({
  [REQUESTS]: {
    items: [
      ['csr-mine', 'system:node:node1'],
      ['csr-other', 'system:node:node10'],
    ].map(([name, subject], index) => ({
      metadata: { name, creationTimestamp: ago(seconds - index) },
      spec: {
        signerName: `kubernetes.io/${signer}`,
        request: base64(base64(String.fromCharCode(subject.length) + subject)),
      },
      status: { conditions },
    })),
  },
});
const client = (...rest) => request('kube-apiserver-client-kubelet', ...rest);
const asksToServe = () => ({ [CONFIG]: { append: 'serverTLSBootstrap: true\n' } });
const late = () => ({ [STORED]: nodePair({ from: -350, until: 15 }) });
const requests = {
  'a fresh request': ['warn', /csr-mine, waits for approval/, client(2), waiting, 3],
  'a request that nobody approves': ['fail', /csr-mine, waits for approval/, client(300), waiting],
  'a denied request': ['fail', /was denied: no/, client(2, [{ type: 'Denied', message: 'no' }]), waiting],
  'a request that nothing signs': ['fail', /nothing has signed it/, client(300, [{ type: 'Approved' }]), waiting],
  'a serving request': ['warn', /serving certificate.*csr-mine/, request('kubelet-serving', 300), asksToServe],
  'a renewal that is overdue': ['warn', /should have renewed.*csr-mine/, client(300), late],
};
for (const [name, [status, message, routes, files, runsFor]] of Object.entries(requests)) {
  t.test(`credentials names ${name}`, async (t) => {
    const { result } = await asked(t, routes, { files, runsFor, checks: [credentials] });
    t.match(
      result.findings.find((one) => one.status !== 'pass'),
      { status, message, basis: 'both' },
    );
  });
}

t.test('api-server names what fails in /healthz, and a certificate near its end', async (t) => {
  const finding = async (routes, serving) => (await asked(t, routes, { checks: [apiServer], serving })).finding;
  t.match(await finding({ '/healthz': [500, '[+]ping ok\n[-]etcd failed: reason withheld\n'] }), {
    status: 'fail',
    cause: 'etcd-unreachable',
  });
  t.match(await finding({ '/healthz': [503, 'no back end'] }), { status: 'fail', cause: 'api-server-unhealthy' });
  t.match(await finding({ '/healthz': [500, '[-]poststarthook/rbac/bootstrap-roles failed\n'] }), { status: 'warn' });
  t.match(await finding({}, { from: -345, until: 20 }), { status: 'warn', cause: 'api-certificate-expiring' });
  t.match(await finding({}, { until: 20 }), { status: 'pass' }, 'a short-lived one has something that renews it');
});

t.test('a snapshot has the same results and no secret, and an older one skips', async (t) => {
  const pair = nodePair({ issuer: issue('kubernetes') });
  for (const [files, status] of [
    [() => ({ [STORED]: pair }), 'fail'],
    [waiting, 'pass'],
  ]) {
    const { report, answers, snapshot } = await asked(t, ready, { files });
    const { text, replayed } = await snapshot();
    t.same([report.checks[0].status, replayed.checks[0].status], [status, status]);
    const all = JSON.stringify([text, report, [...answers.keys()]]);
    for (const secret of [TOKEN.slice(7), pair.trim().split('\n').at(-3)]) t.notOk(all.includes(secret));
    const older = await snapshot((stored) => {
      for (const key of Object.keys(stored)) if (key.startsWith('probe api-request')) delete stored[key];
    });
    t.equal(older.replayed.checks[0].status, 'skip');
  }
});
