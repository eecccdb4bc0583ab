import t from 'tap';
import check from '../../checks/control-plane-certificates.ts';
import { issue } from '../support/authority.ts';
import { API, apiServer, judgingPlane, MANIFESTS, manifest, PKI, pair } from '../support/control-plane.ts';

const judged = judgingPlane(check);
const found = async (files) => (await judged(files)).findings;
const EXPIRED = { from: -400, until: -35 };

function kubeconfig(dates) {
  const { cert, key } = issue('system:kube-scheduler', dates);
  return JSON.stringify({
    'current-context': 'c',
    contexts: [{ name: 'c', context: { cluster: 'c', user: 'u' } }],
    clusters: [{ name: 'c', cluster: { server: 'https://192.0.2.11:6443' } }],
    users: [{ name: 'u', user: { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) } }],
  });
}

t.test('only what a manifest names counts', async (t) => {
  t.equal((await judged(pair('apiserver-old', EXPIRED))).status, 'pass');
});

t.test('all that have expired are one failure, which kubeadm mends', async (t) => {
  const conf = '/etc/kubernetes/scheduler.conf';
  const findings = await found({
    ...pair('apiserver', EXPIRED),
    [`${MANIFESTS}/kube-scheduler.yaml`]: manifest('kube-scheduler', [`--kubeconfig=${conf}`], conf),
    [conf]: kubeconfig({ from: -400, until: -1 }),
  });
  t.equal(findings.length, 1);
  t.match(findings[0], {
    status: 'fail',
    effect: 'cluster',
    evidence: [{ path: `${PKI}/apiserver.crt` }, { path: conf }],
    safety: 'disruptive',
    commands: ['kubeadm certs renew all', /^mv /, 'sleep 25', /^mv /],
  });
});

t.test('kubeadm cannot renew for an external CA, or an external etcd', async (t) => {
  const external = [{ status: 'fail', fix: /issued again by their CA/, commands: undefined }];
  t.match(await found({ ...pair('apiserver', EXPIRED), [`${PKI}/ca.key`]: null }), external);
  t.match(
    await found({ [API]: apiServer(`--etcd-certfile=${PKI}/etcd-client.crt`), ...pair('etcd-client', EXPIRED) }),
    external,
  );
  t.equal((await judged({ [`${PKI}/ca.key`]: null, [API]: apiServer('--cluster-signing-key-file=') })).status, 'pass');
});

t.test('warnings', async (t) => {
  t.match(await found(pair('apiserver', { until: 29 })), [
    { status: 'warn', cause: 'control-plane-certificate-expires' },
  ]);
  t.equal((await judged(pair('apiserver', { until: 31 }))).status, 'pass');
  t.match(await found({ '/etc/kubernetes/admin.conf': kubeconfig(EXPIRED) }), [
    { status: 'warn', message: /admin.conf/ },
  ]);
  const proxy = { [API]: apiServer(`--proxy-client-cert-file=${PKI}/proxy.crt`), ...pair('proxy', EXPIRED) };
  t.equal((await judged(proxy)).status, 'warn');
});

t.test('a bundle lasts as long as its longest CA', async (t) => {
  const bundle = (...all) => ({
    [API]: apiServer(`--client-ca-file=${PKI}/bundle.crt`),
    [`${PKI}/bundle.crt`]: all.map((dates) => issue('ca', dates).cert).join(''),
  });
  t.equal((await judged(bundle(EXPIRED, { until: 900 }))).status, 'pass');
  t.match(await found(bundle(EXPIRED)), [{ status: 'fail', fix: /^A CA is among them/ }]);
});

t.test('what cannot be used', async (t) => {
  t.match(await found(pair('apiserver', { from: 2 })), [{ status: 'fail', cause: 'clock-behind' }]);
  t.match(await found({ [`${PKI}/apiserver.crt`]: '' }), [{ status: 'fail', message: /is empty/ }]);
  t.match(await found({ [`${PKI}/apiserver.key`]: issue('other').key }), [
    { status: 'fail', message: /does not match/ },
  ]);
});

t.test('the API server and its own etcd must know the CA of each other', async (t) => {
  const LOCAL = 'https://127.0.0.1:2379';
  const [cluster, etcd] = [issue('kubernetes', { until: 300 }), issue('etcd-ca', { until: 300 })];
  const between = issue('between', { issuer: etcd, until: 300 });
  const linked = ({ client = etcd, server = etcd, url = LOCAL, trusted = etcd.cert, chain = '' }) => {
    const own = pair('etcd-client', { issuer: client, names: ['client'] });
    return judged({
      [API]: apiServer(
        `--etcd-servers=${url}`,
        `--etcd-cafile=${PKI}/etcd-ca.crt`,
        `--etcd-certfile=${PKI}/etcd-client.crt`,
        `--etcd-keyfile=${PKI}/etcd-client.key`,
      ),
      [`${MANIFESTS}/etcd.yaml`]: manifest('etcd', [
        `--listen-client-urls=${LOCAL},https://192.0.2.11:2379`,
        `--trusted-ca-file=${PKI}/trusted.crt`,
        `--cert-file=${PKI}/etcd.crt`,
        `--key-file=${PKI}/etcd.key`,
      ]),
      [`${PKI}/etcd-ca.crt`]: etcd.cert,
      [`${PKI}/trusted.crt`]: trusted,
      ...own,
      [`${PKI}/etcd-client.crt`]: own[`${PKI}/etcd-client.crt`] + chain,
      ...pair('etcd', { issuer: server, names: ['127.0.0.1'] }),
    });
  };
  const refusal = (message) => ({ status: 'fail', findings: [{ cause: 'etcd-certificate-refused', message }] });
  t.match(
    await linked({ client: cluster }),
    refusal(/etcd-client.crt is issued by CN=kubernetes, and etcd trusts only CN=etcd-ca/),
  );
  t.match(await linked({ server: cluster }), refusal(/etcd.crt is issued by CN=kubernetes, and kube-apiserver trusts/));
  for (const [what, sound] of Object.entries({
    'as kubeadm makes them': {},
    'a bundle of CAs': { client: cluster, trusted: etcd.cert + cluster.cert },
    'a CA in between': { client: between, chain: between.cert },
    'other members may serve it': { client: cluster, url: `${LOCAL},https://192.0.2.12:2379` },
    'a proxy stands between': { client: cluster, url: 'https://127.0.0.1:23790' },
  }))
    t.equal((await linked(sound)).status, 'pass', what);
});
