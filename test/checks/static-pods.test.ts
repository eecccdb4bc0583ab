import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { parse } from 'yaml';
import { builtInChecks } from '../../checks/index.ts';
import staticPods from '../../checks/static-pods.ts';
import { runChecks } from '../../src/engine/run.ts';
import { manifestFile } from '../../src/facts/control-plane/manifest.ts';
import { treeHost } from '../../src/host/open.ts';
import { NotRecorded } from '../../src/model/errors.ts';
import { silentLog } from '../../src/model/log.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';
import { applyCommands } from '../support/apply-fix.ts';
import { API, apiServer, controlPlane, judgingPlane, MANIFESTS, manifest, PKI } from '../support/control-plane.ts';
import { reportAndReplay, reportOnTree, resultOf } from '../support/inspect.ts';
import { KUBEADM } from '../support/system.ts';
import { writeCase } from '../support/tree.ts';

const judged = judgingPlane(staticPods);
const found = async (files, more) => (await judged(files, more)).findings;
const edited = (was, becomes) => ({ [API]: apiServer().replace(was, becomes) });
const FAILS = { status: 'fail', effect: 'cluster' };

async function statusAfterFix(files) {
  const tree = await writeCase(controlPlane(files));
  const [{ commands }] = (await reportOnTree([staticPods], tree)).checks[0].findings;
  await applyCommands(tree.root, commands);
  return (await reportOnTree([staticPods], tree)).checks[0].status;
}

t.test('a healthy control plane passes however its manifests are saved, and a worker is skipped', async (t) => {
  const text = apiServer();
  for (const saved of [
    text,
    text.replaceAll('\n', '\r\n'),
    `\uFEFF${text}`,
    JSON.stringify(parse(text)),
    `---\n${text}---\n`,
  ])
    t.equal((await judged({ [API]: saved })).status, 'pass');
  t.equal((await judged({ [`${MANIFESTS}/etcd.yaml`]: null })).status, 'pass', 'etcd may be external');
  t.equal((await resultOf(staticPods, { base: KUBEADM })).status, 'skip');
});

for (const [was, becomes, reason, line] of [
  ['    name: kube-apiserver', '\tname: kube-apiserver', /tab/i, 13],
  ['    - kube-apiserver\n', '    - kube-apiserver\n    - --v: 2\n', /an entry of command is not text/, 10],
  ['hostNetwork: true', 'hostNetwork: "true"', /hostNetwork is not true or false/, 17],
  ['      name: certs', '      name: cert', /names none of the volumes/, 15],
  ['DirectoryOrCreate', 'Folder', /type does not exist/, 19],
  ['kind: Pod', 'kind: Deployment', /kind Pod/, undefined],
  [/.*/s, '', /it is empty/, undefined],
]) {
  t.test(`a manifest is refused: ${reason.source}`, async (t) => {
    const findings = await found(edited(was, becomes));
    t.match(findings, [{ ...FAILS, cause: 'static-pod-invalid', message: reason, evidence: [{ path: API, line }] }]);
    t.equal(findings.length, 1);
  });
}

t.test('what the control plane does not need is no failure', async (t) => {
  t.equal((await judged({ [`${MANIFESTS}/agent.yaml`]: 'a: [' })).status, 'warn');
  t.equal((await judged({ [`${MANIFESTS}/README`]: 'notes', [`${MANIFESTS}/.x.yaml`]: '[' })).status, 'pass');
  t.equal((await judged({ [API]: 'a: [', [`${API}.bak`]: apiServer() })).status, 'warn', 'the backup runs');
  t.match(await found({ [API]: null }), [{ status: 'warn', cause: 'static-pod-missing' }]);
});

t.test('a copy is moved away, whether it wins or loses', async (t) => {
  for (const copy of [`${API}.bak`, `${MANIFESTS}/kube-apiserver-old.yaml`]) {
    t.match(await found({ [copy]: apiServer() }), [
      { status: 'warn', cause: 'static-pod-twice', fix: `Move ${copy} ` },
    ]);
    t.equal(await statusAfterFix({ [copy]: apiServer() }), 'pass');
  }
});

t.test('a file that a flag names', async (t) => {
  const policy = '/etc/kubernetes/audit.yaml';
  const unmounted = { [API]: apiServer(`--audit-policy-file=${policy}`), [policy]: 'kind: Policy\n' };
  t.match(await found(unmounted), [{ ...FAILS, cause: 'static-pod-file-not-mounted' }]);
  t.equal(await statusAfterFix(unmounted), 'pass');
  t.equal(
    (await judged({ [API]: apiServer('--oidc-ca-file=/etc/ssl/certs/ca.pem') })).status,
    'warn',
    'the image may have it',
  );
  t.match(await found({ [`${PKI}/apiserver.key`]: null }), [{ ...FAILS, message: /apiserver.key does not exist/ }]);
  t.match(await found(edited(`      path: ${PKI}`, '      path: /etc/other')), [
    { message: '/etc/other/apiserver.crt' },
  ]);
  t.match(await found(edited('DirectoryOrCreate', 'File')), [
    { ...FAILS, message: /type File, and that is a directory/ },
  ]);
});

t.test('an address that the host has lost', async (t) => {
  const trie = { '/proc/net/fib_trie': '|-- 192.0.2.11\n   /32 host LOCAL\n' };
  const etcd = (address) => ({
    ...trie,
    [`${MANIFESTS}/etcd.yaml`]: manifest('etcd', [
      `--listen-client-urls=https://127.0.0.1:2379,https://${address}:2379`,
    ]),
  });
  t.match(await found(etcd('192.0.2.99')), [{ ...FAILS, cause: 'control-plane-address-lost', observed: '192.0.2.11' }]);
  t.equal((await judged(etcd('192.0.2.11'))).status, 'pass');
  t.equal((await judged({ ...trie, [API]: apiServer('--advertise-address=203.0.113.7') })).status, 'pass', 'NAT');
});

t.test("etcd's database needs one sound page of its first two", async (t) => {
  const tree = await writeCase(
    controlPlane({
      [`${MANIFESTS}/etcd.yaml`]: manifest('etcd', ['--data-dir=/var/lib/etcd'], '/var/lib/etcd'),
      '/var/lib/etcd/member/snap/db': '',
    }),
  );
  const statusWithMagicAt = async (offset) => {
    const bytes = Buffer.alloc(32_768);
    bytes.writeUInt32LE(0xed0cdaed, offset);
    writeFileSync(`${tree.root}/var/lib/etcd/member/snap/db`, bytes);
    return (await reportOnTree([staticPods], tree)).checks[0].status;
  };
  t.same(
    [await statusWithMagicAt(16), await statusWithMagicAt(4112), await statusWithMagicAt(0)],
    ['pass', 'pass', 'fail'],
  );
});

t.test('a secret volume is refused from 1.34', async (t) => {
  const files = edited('  volumes:\n', '  volumes:\n  - {name: login, secret: {secretName: login}}\n');
  t.equal((await judged(files, { assume: { kubelet: '1.34.3' } })).status, 'fail');
  t.equal((await judged(files, { assume: { kubelet: '1.33.3' } })).status, 'warn');
});

t.test('no secret of a manifest reaches a report or a snapshot, which gives the same result', async (t) => {
  const pod = parse(apiServer('--site-pin=plum-4821-otter', '--audit-policy-file=/etc/kubernetes/audit.yaml'));
  const tree = await writeCase(controlPlane({ [API]: JSON.stringify(pod) }));
  const { report, replayed, snapshot } = await reportAndReplay([staticPods], tree);
  t.same([report.verdict, replayed.verdict], ['fail', 'fail']);
  t.notMatch(JSON.stringify(report) + snapshot, 'otter');
});

t.test('a snapshot that is older than these checks keeps its verdict', async (t) => {
  const signal = new AbortController().signal;
  const tree = treeHost((await writeCase(controlPlane())).root, signal);
  const digest = (question, input) => {
    if (question === manifestFile) throw new NotRecorded('the snapshot does not hold static-pod');
    return tree.digest(question, input);
  };
  const checks = builtInChecks.filter(({ id }) => /^(?:static-pods|control-plane-)/.test(id));
  const run = { checks, settings: DEFAULT_SETTINGS, openHost: () => ({ ...tree, digest }), signal, log: silentLog };
  t.same(
    (await runChecks(run)).checks.map(({ status }) => status),
    ['skip', 'skip', 'skip'],
  );
});

t.test('any edit of a manifest gives a pod or a refusal', async (t) => {
  const lines = apiServer().split('\n');
  const edit = fc.tuple(
    fc.nat(lines.length - 1),
    fc.constantFrom('', ' ', '- ', '#', '[', 'a: ', '&x ', '- null\n'),
    fc.nat(6),
  );
  const property = fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
    const text = edits.reduce((all, [at, head, cut]) => all.with(at, head + all[at].slice(cut)), lines).join('\n');
    const { pod, refusal } = manifestFile.compute({ read: () => ({ text }) }, API);
    return pod ? pod.containers.length > 0 : refusal.source.text === undefined;
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 200 }));
});

t.test('etcd needs a manifest only where the API server looks for it on this node', async (t) => {
  const without = (url, files) =>
    judgingPlane(staticPods)({ [API]: apiServer(`--etcd-servers=${url}`), [`${MANIFESTS}/etcd.yaml`]: null, ...files });
  const LOCAL = 'https://127.0.0.1:2379';
  t.match(await without(LOCAL), { status: 'warn', summary: 'etcd has no manifest' });
  t.match(await without('https://192.0.2.20:2379'), { status: 'pass' });
  t.match(await without(LOCAL, { [`${MANIFESTS}/etcd-main.manifest`]: manifest('etcd-manager-main') }), {
    status: 'pass',
  });
  const unit = {
    '/etc/systemd/system/etcd.service': '[Service]\nExecStart=/usr/local/bin/etcd\n',
    '/etc/systemd/system/multi-user.target.wants/etcd.service': { link: '../etcd.service' },
  };
  t.match(await without(LOCAL, unit), { status: 'pass' });
});
