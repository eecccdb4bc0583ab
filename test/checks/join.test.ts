import t from 'tap';
import join from '../../checks/join.ts';
import { parseJoinCommand } from '../../src/config/join/parse.ts';
import { issue } from '../support/authority.ts';
import {
  authority,
  CLUSTER_INFO,
  clusterInfo,
  hashOf,
  KUBEADM_CONFIG,
  KUBECONFIG,
  NODE,
  nodePair,
  nodeWith,
  onLiveNode,
  startApiServer,
  TOKEN,
} from '../support/cluster.ts';

const CA = '/etc/kubernetes/pki/ca.crt';
const other = issue('kubernetes');
const PIN = `--discovery-token-ca-cert-hash sha256:${hashOf(authority)}`;
const fresh = {
  [KUBECONFIG]: null,
  [CA]: null,
  '/var/lib/kubelet': null,
  '/run/containerd/containerd.sock': { socket: true },
};

async function tried(
  t,
  { routes = {}, serving = {}, flags = `--token ${TOKEN} ${PIN}`, info = undefined, files = {}, ...node },
) {
  const server = await startApiServer(t, routes, serving);
  if (info) server.routes[CLUSTER_INFO] = info(`https://${server.address}`);
  const command = parseJoinCommand(`kubeadm join ${server.address} ${flags}`, () => '');
  return {
    server,
    ...(await onLiveNode([join], { files: { ...fresh, ...files }, join: command, runsFor: null, ...node })),
  };
}

const leftover = (pair) => ({ '/var/lib/kubelet/pki/kubelet-client-current.pem': pair });
const withFlags = (more) => `--token ${TOKEN} ${PIN} ${more}`;
const taken = { [NODE]: nodeWith() };
const swapOn = { '/proc/swaps': 'Filename Type Size Used Priority\n/swapfile file 1024 0 -2\n' };
const handingOut = (kubelet) => ({ '/api/v1/namespaces/kube-system/configmaps/kubelet-config': { data: { kubelet } } });
const SENT = true;

const rows = {
  'a command that works': ['pass', undefined, {}, SENT],
  'a taken name': ['fail', 'node-name-taken', { routes: taken }, SENT],
  'a taken name, and --node-name': ['pass', undefined, { routes: taken, flags: withFlags('--node-name n2') }, SENT],
  'a Node of that name that is not Ready': [
    'pass',
    undefined,
    { routes: { [NODE]: nodeWith({ status: 'Unknown' }) } },
    SENT,
  ],
  'a kubelet that is too new': ['fail', 'version-skew', { kubelet: '1.34.3' }, SENT],
  'a cluster without kubeadm-config': ['fail', 'join-config-unreadable', { routes: { [KUBEADM_CONFIG]: 404 } }, SENT],
  'a second control plane with no endpoint': [
    'fail',
    'join-config-unreadable',
    { flags: withFlags('--control-plane') },
    SENT,
  ],
  'a signed token that is no login': ['fail', 'join-token-invalid', { routes: { [NODE]: 401 } }, SENT],
  'a file of an earlier join': ['fail', 'kubeadm-leftovers', { files: { [CA]: other.cert } }, SENT],
  'that file, ignored': [
    'pass',
    undefined,
    {
      files: { [CA]: other.cert },
      flags: withFlags('--ignore-preflight-errors=FileAvailable--etc-kubernetes-pki-ca.crt'),
    },
    SENT,
  ],
  "an earlier cluster's certificate": [
    'fail',
    'kubeadm-leftovers',
    { files: leftover(nodePair({ issuer: other })) },
    SENT,
  ],
  "this cluster's certificate": ['pass', undefined, { files: leftover(nodePair()) }, SENT],
  'no forwarding, which kubeadm does not mind': [
    'pass',
    undefined,
    { files: { '/proc/sys/net/ipv4/ip_forward': '0\n' } },
    SENT,
  ],
  'no runtime': ['fail', 'runtime-down', { flags: withFlags('--cri-socket unix:///run/none.sock') }, SENT],
  'swap, which the cluster forbids': ['fail', 'swap-on', { files: swapOn, routes: handingOut('maxPods: 9') }, SENT],
  'swap, which it allows': ['pass', undefined, { files: swapOn, routes: handingOut('failSwapOn: false') }, SENT],
  'a name that no Node can have': ['fail', 'node-name-invalid', { flags: withFlags('--node-name node_1') }],
  'an expired token': ['fail', 'join-token-invalid', { flags: `--token oldold.0123456789abcdef ${PIN}` }],
  'a mistyped token': ['fail', 'join-token-invalid', { flags: `--token abcdef.0123456789abcdee ${PIN}` }],
  'the hash of another CA': ['fail', 'join-ca-hash-wrong', { info: (url) => clusterInfo(url, [other]) }],
  'a server that shows the right CA, and has another': [
    'fail',
    'api-certificate-untrusted',
    { serving: { issuer: other } },
  ],
  'a server that adds its own CA': [
    'unknown',
    undefined,
    { serving: { issuer: other }, info: (url) => clusterInfo(url, [authority, other]) },
  ],
  'no pinned CA': ['unknown', undefined, { flags: `--token ${TOKEN} --discovery-token-unsafe-skip-ca-verification` }],
  'a name that the certificate lacks': ['fail', 'api-certificate-wrong-name', { serving: { names: ['api'] } }],
  'no anonymous access': ['fail', 'join-discovery-fails', { routes: { [CLUSTER_INFO]: 403 } }],
};
for (const [name, [status, cause, setup, sent = false]] of Object.entries(rows)) {
  t.test(`${name}: ${status}`, async (t) => {
    const { finding, server, report, answers } = await tried(t, setup);
    t.same([finding.status, finding.cause], [status, cause], finding.summary);
    t.equal(
      server.seen.some(({ token }) => token),
      sent,
      'the token goes only to a verified server',
    );
    t.notMatch(JSON.stringify([report, [...answers.keys()]]), '0123456789abcde');
  });
}

t.test('follows cluster-info to the server that it names', async (t) => {
  const onward = await startApiServer(t, {}, { names: ['elsewhere'] });
  const { finding } = await tried(t, { info: () => clusterInfo(`https://${onward.address}`) });
  t.match(finding, { status: 'fail', cause: 'api-certificate-wrong-name', message: /cluster-info sends/ });
  t.notOk(onward.seen.some(({ token }) => token));
});
