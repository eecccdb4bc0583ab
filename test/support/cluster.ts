// An API server on loopback, and a modelled node that really talks to it.
import { createHash, createHmac, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { runChecks } from '../../src/engine/run.ts';
import { diskFiles } from '../../src/host/disk.ts';
import { rememberingHost } from '../../src/host/remembering.ts';
import { parseSnapshot } from '../../src/host/snapshot/format.ts';
import { recordSnapshot } from '../../src/host/snapshot/record.ts';
import { snapshotHost } from '../../src/host/snapshot/replay.ts';
import { CannotLook } from '../../src/model/errors.ts';
import { silentLog } from '../../src/model/log.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';
import { parseVersion } from '../../src/model/version.ts';
import { issue } from './authority.ts';
import { writeCase } from './tree.ts';

export const TOKEN = 'abcdef.0123456789abcdef';
export const KUBECONFIG = '/etc/kubernetes/kubelet.conf';
export const STORED = '/var/lib/kubelet/pki/kubelet-client-1.pem';
export const NODE = '/api/v1/nodes/node1';
export const REQUESTS = '/apis/certificates.k8s.io/v1/certificatesigningrequests';
export const CLUSTER_INFO = '/api/v1/namespaces/kube-public/configmaps/cluster-info';
export const KUBEADM_CONFIG = '/api/v1/namespaces/kube-system/configmaps/kubeadm-config';

export const authority = issue('kubernetes', { until: 3000 });
export const ago = (seconds) => new Date(Date.now() - seconds * 1000).toISOString();
export const base64 = (text) => Buffer.from(text).toString('base64');

export function hashOf({ cert }) {
  const key = new X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' });
  return createHash('sha256').update(key).digest('hex');
}

export function nodePair(options = {}, name = 'system:node:node1') {
  const { cert, key } = issue(name, {
    issuer: authority,
    names: ['node'],
    group: 'system:nodes',
    until: 300,
    ...options,
  });
  return cert + key;
}

export const nodeWith = (ready = {}, more = {}) => ({
  ...more,
  status: { conditions: [{ type: 'Ready', status: 'True', ...ready }], ...more.status },
});

export function clusterInfo(server, authorities = [authority], token = TOKEN) {
  const cluster = { server, 'certificate-authority-data': base64(authorities.map(({ cert }) => cert).join('')) };
  const kubeconfig = JSON.stringify({ clusters: [{ name: '', cluster }] });
  const [id, secret] = token.split('.');
  const [header, payload] = [`{"alg":"HS256","kid":"${id}"}`, kubeconfig].map((one) =>
    Buffer.from(one).toString('base64url'),
  );
  const signature = createHmac('sha256', secret).update(`${header}.${payload}`).digest('base64url');
  return { data: { kubeconfig, [`jws-kubeconfig-${id}`]: `${header}..${signature}` } };
}

/** A route is a body, a status, or `[status, body]`. Tests may change `routes` while it runs. */
export async function startApiServer(t, routes = {}, serving = {}) {
  const { cert, key } = issue('kube-apiserver', { issuer: authority, names: ['127.0.0.1'], until: 300, ...serving });
  const seen = [];
  const options = { cert, key, ca: authority.cert, requestCert: true, rejectUnauthorized: false };
  const server = createServer(options, ({ method, url, headers, socket }, response) => {
    const [path] = url.split('?');
    seen.push({ method, path, token: headers.authorization });
    const known = socket.authorized || headers.authorization === `Bearer ${TOKEN}`;
    const route = known || ['/healthz', CLUSTER_INFO].includes(path) ? (mock.routes[path] ?? 404) : 401;
    const [status, body] = Array.isArray(route) ? route : typeof route === 'number' ? [route, ''] : [200, route];
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close());
  const address = `127.0.0.1:${server.address().port}`;
  const usual = {
    '/healthz': 'ok',
    '/version': { gitVersion: 'v1.29.4' },
    [REQUESTS]: { items: [] },
    [CLUSTER_INFO]: clusterInfo(`https://${address}`),
    [KUBEADM_CONFIG]: { data: { ClusterConfiguration: 'kubernetesVersion: v1.29.4' } },
    '/api/v1/namespaces/kube-system/configmaps/kubelet-config': {},
  };
  const mock = { address, seen, routes: { ...usual, ...routes } };
  return mock;
}

export const joinedTo = ({ address }) => ({
  [KUBECONFIG]: { replace: [['192.0.2.10:6443', address]] },
  '/etc/kubernetes/pki/ca.crt': authority.cert,
  [STORED]: nodePair(),
});

/** `runsFor` is the kubelet's age in seconds, or null if it is stopped. `snapshot()` gives the text and its replay. */
export async function onLiveNode(checks, { files, runsFor = 3600, kubelet = '1.29.4', join = undefined }) {
  const { root } = await writeCase({
    base: 'kubeadm-containerd-1.7',
    files: { '/run/systemd/system': { dir: true }, ...files },
  });
  const state =
    runsFor === null ? 'ActiveState=inactive' : 'ActiveState=active\nMainPID=7\nExecMainStartTimestampMonotonic=0';
  const answers = new Map();
  const { signal } = new AbortController();
  const host = rememberingHost({ live: true, files: diskFiles(root), signal, answers });
  const standIn = async (id, input) => {
    if (input?.program === 'systemctl') return { exitCode: 0, stdout: state, stderr: '' };
    if (id.includes('clock')) return { wall: Date.now(), monotonic: runsFor * 1000 };
    throw new CannotLook(`the test has no answer for the probe ${id}`);
  };
  const probe = (one, input) =>
    host.probe(input?.address === '127.0.0.1' ? one : { id: one.id, run: () => standIn(one.id, input) }, input);
  const timeouts = { check: 120_000, run: 120_000, dns: 2000 };
  const settings = {
    ...DEFAULT_SETTINGS,
    assume: { kubelet: parseVersion(kubelet) },
    timeouts,
    join,
    apiServer: join?.server,
  };
  const on = (one) => runChecks({ checks, settings, openHost: () => one, signal, log: silentLog });
  const report = await on({ ...host, probe });
  const snapshot = async (edit = () => undefined) => {
    const { text } = await recordSnapshot(host, answers, settings, '0.0.0', async function* (one) {
      yield await on(one);
    });
    const stored = parseSnapshot('snapshot', text);
    edit(stored.answers);
    return { text, replayed: await on(snapshotHost(stored)) };
  };
  return { report, result: report.checks[0], finding: report.checks[0].findings[0], answers, snapshot };
}
