import { readFileSync } from 'node:fs';
import t from 'tap';
import credentials from '../../checks/credentials.ts';
import { applyCommands } from '../support/apply-fix.ts';
import { issue } from '../support/authority.ts';
import { resultOf } from '../support/inspect.ts';
import { writeCase } from '../support/tree.ts';

const base = 'kubeadm-containerd-1.7';
const [CONF, BOOTSTRAP] = ['/etc/kubernetes/kubelet.conf', '/etc/kubernetes/bootstrap-kubelet.conf'];
const [CA, PKI, CONFIG] = ['/etc/kubernetes/pki/ca.crt', '/var/lib/kubelet/pki', '/var/lib/kubelet/config.yaml'];
const [CURRENT, STORED] = [`${PKI}/kubelet-client-current.pem`, `${PKI}/kubelet-client-1.pem`];
const judged = (files, more = {}) => resultOf(credentials, { base, files, ...more });
const edit = (from, to) => ({ [CONF]: { replace: [[from, to]] } });
const flags = (text) => ({ '/etc/default/kubelet': `KUBELET_EXTRA_ARGS=${text}\n` });
const base64 = (text) => Buffer.from(text).toString('base64');
const [one, other, old] = [issue('one', { until: 300 }), issue('other'), issue('old', { from: -9, until: -2 })];

const kubeconfig = (user, cluster = {}) =>
  JSON.stringify({
    clusters: [
      { name: 'c', cluster: { server: 'https://192.0.2.10:6443', 'certificate-authority': 'pki/ca.crt', ...cluster } },
    ],
    contexts: [{ name: 'x', context: { cluster: 'c', user: 'u' } }],
    'current-context': 'x',
    users: [{ name: 'u', user }],
  });
const embedded = ({ cert }, { key }) => ({ 'client-certificate-data': base64(cert), 'client-key-data': base64(key) });
const inFiles = { 'client-certificate': '/etc/node.crt', 'client-key': '/etc/node.key' };
const plain = flags('--bootstrap-kubeconfig= --rotate-certificates=false');
const withToken = { [BOOTSTRAP]: kubeconfig({ token: 'abcdef.0123456789abcdef' }) };
const serving = flags('--tls-cert-file=/etc/node.crt --tls-private-key-file=/etc/node.key');
const pair = ({ cert }, { key }) => ({ '/etc/node.crt': cert, '/etc/node.key': key });

const exits = {
  'an empty kubeconfig': [{ [CONF]: '' }, /kubelet.conf is empty/],
  'broken YAML': [{ [CONF]: { append: '  broken: [\n' } }, /is not valid YAML/],
  'a config in its place': [{ [CONF]: 'kind: KubeletConfiguration\n' }, /its kind is KubeletConfiguration/],
  'no current context': [edit('current-context: default-context', ''), /sets no current-context/],
  'an undefined context': [edit('current-context: default-context', 'current-context: x'), /context "x"/],
  'an undefined cluster': [edit('cluster: default-cluster,', 'cluster: x,'), /cluster "x"/],
  'an undefined user': [edit('user: default-auth', 'user: x'), /user "x"/],
  'a user defined twice': [{ [CONF]: { append: '- name: default-auth\n' } }, /twice/],
  'a template left in the server': [edit('192.0.2.10', '{{ lb }}'), /no usable URL/],
  'bad base64': [edit(`certificate-authority: ${CA}`, 'certificate-authority-data: DATA+OMITTED!'), /base64/],
  'a CA given twice': [edit('    server', `    certificate-authority-data: ${base64(one.cert)}\n    server`), /both/],
  'a CA beside insecure': [edit('    server', '    insecure-skip-tls-verify: true\n    server'), /insecure/],
  'a missing CA': [{ [CA]: null }, /^\S+ca.crt does not exist$/],
  'a CA behind a byte order mark': [{ [CA]: `\uFEFF${one.cert}` }, /byte order mark/],
  'a dangling certificate link': [{ [STORED]: null }, /current.pem is a link/],
  'an empty stored certificate, even with a token': [{ [STORED]: '', ...withToken }, /current.pem is empty/],
  'a stored certificate without its key': [{ [STORED]: one.cert }, /holds no private key/],
  'an embedded pair that does not match': [{ ...plain, [CONF]: kubeconfig(embedded(one, other)) }, /does not match/],
  'a broken bootstrap kubeconfig': [{ [CONF]: null, [BOOTSTRAP]: '[' }, /^\S+bootstrap-kubelet.conf is not valid/],
  'a missing token file': [{ ...plain, [CONF]: kubeconfig({ tokenFile: '/etc/gone' }) }, /\/etc\/gone/],
  'a serving pair that does not match': [{ ...serving, ...pair(one, other) }, /does not match/],
  'a missing serving certificate': [serving, /node.crt does not exist/],
  'a serving certificate alone': [{ ...flags('--tls-cert-file=/etc/node.crt'), ...pair(one, one) }, /without/],
  'half of the self-signed pair': [{ [`${PKI}/kubelet.crt`]: one.cert }, /kubelet.key does not exist/],
  'an empty self-signed pair': [{ [`${PKI}/kubelet.crt`]: '', [`${PKI}/kubelet.key`]: '' }, /kubelet.crt is empty/],
  'an empty rotated serving pair': [
    { [CONFIG]: { append: 'serverTLSBootstrap: true\n' }, [`${PKI}/kubelet-server-current.pem`]: '' },
    /server-current.pem is empty/,
  ],
  'webhooks on a standalone kubelet': [flags('--kubeconfig= --bootstrap-kubeconfig='), /without --kubeconfig/],
};
for (const [name, [files, summary]] of Object.entries(exits)) {
  t.test(`the kubelet exits for ${name}`, async (t) => {
    t.match(await judged(files), { summary, findings: [{ status: 'fail', effect: 'kubelet', neverHolds: undefined }] });
  });
}

const cutOff = {
  'an expired certificate, with no bootstrap flag': { ...plain, [STORED]: old.cert + old.key },
  'a pair in files that does not match': { ...plain, [CONF]: kubeconfig(inFiles), ...pair(one, other) },
  "another node's certificate": {
    [STORED]: { certificate: { days: 200, name: 'system:node:b', group: 'system:nodes' } },
  },
  'an expired CA': { [CA]: old.cert },
};
for (const [name, files] of Object.entries(cutOff))
  t.test(`it starts, cut off, for ${name}`, async (t) =>
    t.match((await judged(files)).findings[0], { effect: 'cluster' }),
  );

const warnings = {
  'an expired certificate that a token can replace': { [STORED]: old.cert + old.key, ...withToken },
  'a certificate from the future': { [STORED]: { certificate: { days: 500 } } },
  'a certificate about to end, unrotated': { ...plain, [STORED]: { certificate: { days: 2 } } },
  'a certificate with 25 days left, unrotated': { ...plain, [STORED]: { certificate: { days: 25 } } },
  'a rotation that is overdue': { [STORED]: { certificate: { days: 35 } } },
  'an embedded certificate that ends before the rotated one': { [CONF]: kubeconfig(embedded(other, other)) },
  'a CA with 25 days left': { [CA]: { certificate: { days: 25 } } },
  'a serving certificate with 30 days left': { ...serving, ...pair(other, other) },
  'an expired serving certificate': { ...serving, ...pair(old, old) },
};
for (const [name, files] of Object.entries(warnings))
  t.test(`warns of ${name}`, async (t) => t.equal((await judged(files)).status, 'warn'));

const healthy = {
  'JSON with CRLF, a BOM and a relative CA': { [CONF]: `\uFEFF${kubeconfig(embedded(one, one))}\r\n` },
  'a token, with no bootstrap flag': { ...plain, [CONF]: kubeconfig({ token: 'x' }) },
  'an exec plugin': {
    ...plain,
    '/usr/bin/aws': { program: 'x86_64' },
    [CONF]: kubeconfig({ exec: { apiVersion: 'v1beta1', command: 'aws' } }),
  },
  'a new kubeconfig beside an expired stored certificate': {
    [STORED]: old.cert + old.key,
    [CONF]: kubeconfig(embedded(one, one)),
  },
  'a certificate with 45 days left, which is not due yet': { [STORED]: { certificate: { days: 45 } } },
  'a node that is joining': { [CONF]: null, [PKI]: null, ...withToken },
  'a bundle with one expired authority': { [CA]: old.cert + one.cert },
  'a broken bootstrap file that is not needed': { [BOOTSTRAP]: '[' },
  'an old embedded certificate that rotation has replaced': {
    ...flags('--bootstrap-kubeconfig='),
    [CONF]: kubeconfig(embedded(old, old)),
  },
  'a standalone kubelet without webhooks': flags(
    '--kubeconfig= --authentication-token-webhook=false --authorization-mode=AlwaysAllow',
  ),
};
for (const [name, files] of Object.entries(healthy))
  t.test(`passes ${name}`, async (t) => t.match(await judged(files), { status: 'pass' }));

t.test('what depends on the clock never holds the kubelet', async (t) => {
  const [finding] = (await resultOf(credentials, 'kubelet/client-certificate-expired')).findings;
  t.match(finding, { status: 'fail', effect: 'kubelet', neverHolds: /clock/, message: BOOTSTRAP });
});

t.test('a kubeconfig that the unit itself writes is not missing', async (t) => {
  const dropIn = `[Service]\nExecStartPre=/bin/cp /etc/seed.conf ${CONF}\n`;
  const result = await judged({ [CONF]: null, '/etc/systemd/system/kubelet.service.d/seed.conf': dropIn });
  t.equal(result.status, 'unknown');
});

t.test('its command points an outdated kubeconfig at the rotated certificate', async (t) => {
  const files = {
    [CONF]: {
      replace: [
        [`client-certificate: ${CURRENT}`, `client-certificate-data: ${base64(old.cert)}`],
        [`client-key: ${CURRENT}`, `client-key-data: ${base64(old.key)}`],
      ],
    },
  };
  const [{ commands }] = (await judged(files)).findings;
  const { root } = await writeCase({ base, files });
  applyCommands(root, commands);
  t.equal((await judged({ [CONF]: readFileSync(root + CONF, 'utf8') })).status, 'pass');
});

t.test('shows no secret, wherever it was put', async (t) => {
  const secret = base64(other.key);
  const texts = [
    kubeconfig(embedded(one, other)),
    kubeconfig({ 'client-certificate': base64(one.cert), 'client-key': secret }),
    `${kubeconfig(embedded(one, other))} }`,
  ];
  for (const text of texts) {
    const result = await judged({ [CONF]: text });
    t.equal(result.status, 'fail');
    t.notOk(JSON.stringify(result).includes(secret.slice(60, 90)));
  }
});

t.test('a plain HTTP server is named as the cause, not the certificate', async (t) => {
  t.match(await judged(edit('https://', 'http://')), { status: 'fail', findings: [{ fix: /with https:/ }] });
});
