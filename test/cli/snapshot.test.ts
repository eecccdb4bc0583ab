import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { agent } from '../support/agent.ts';
import { scratchFolder, writeCase } from '../support/tree.ts';

const statuses = async (...args) =>
  Object.fromEntries(
    JSON.parse((await agent(['check', '--format', 'json', ...args])).stdout).checks.map(({ id, status }) => [
      id,
      status,
    ]),
  );

function saved(text) {
  const path = `${scratchFolder()}/snapshot.json`;
  writeFileSync(path, text);
  return path;
}

const PROXY =
  '[Service]\nEnvironment="HTTPS_PROXY=http://alice:PLANTED1@proxy.example.test:3128" "AWS_SECRET_ACCESS_KEY=PLANTED2"\n';
const planted = {
  'a kubeadm node': {
    base: 'kubeadm-containerd-1.7',
    files: {
      '/etc/systemd/system/kubelet.service.d/proxy.conf': PROXY,
      '/etc/systemd/system/containerd.service.d/proxy.conf': PROXY,
      '/etc/default/kubelet':
        'KUBELET_EXTRA_ARGS="--manifest-url-header=Authorization:PLANTED3"\nVAULT_TOKEN=PLANTED4\nexport DB_PASSWORD=PLANTED5\n',
      '/etc/kubernetes/kubelet.conf': { append: '    token: PLANTED6\n    password: PLANTED7\n' },
      '/var/lib/kubelet/config.yaml': { append: 'staticPodURLHeader:\n  X-Site:\n  - PLANTED8\n' },
      '/etc/containerd/config.toml': {
        append:
          '[plugins."io.containerd.grpc.v1.cri".registry.configs."r.example.test".auth]\n  username = "bob"\n  password = "PLANTED9"\n  auth = "PLANTED10"\n',
      },
    },
  },
  'files that do not parse': {
    base: 'kubeadm-containerd-1.7',
    files: {
      '/etc/kubernetes/kubelet.conf': { append: '\ttoken: "PLANTED1\n  PLANTED2: [\n' },
      '/etc/containerd/config.toml': { append: 'password = "PLANTED3 PLANTED4\n' },
    },
  },
  'a Docker node': {
    base: 'kubespray-docker',
    files: {
      '/etc/docker/daemon.json':
        '{ "proxies": { "http-proxy": "http://a:PLANTED1@p:3128" }, "log-opts": { "splunk-token": "PLANTED2" } }',
    },
  },
  'an OKD bootstrap host': {
    base: 'okd-bootstrap-4.12-first-boot',
    files: {
      '/var/roothome/.docker/config.json': '{"auths":{"quay.io":{"auth":"PLANTED1","email":"PLANTED2"}}}',
      '/etc/systemd/system.conf.d/10-default-env.conf':
        '[Manager]\nDefaultEnvironment=HTTP_PROXY="http://a:PLANTED3@p:3128"\n',
      '/var/log/openshift/release-image-pivot.json': JSON.stringify([
        { phase: 'service start' },
        {
          phase: 'service end',
          result: 'failure',
          errorMessage: 'Get "https://cdn.example.test/b?X-Amz-Signature=PLANTED4": EOF',
        },
      ]),
    },
  },
};
for (const [name, spec] of Object.entries(planted)) {
  t.test(`secrets stay out of all output for ${name}`, async (t) => {
    const { args } = await writeCase(spec);
    for (const command of [['snapshot'], ['facts'], ['check', '--log-level', 'debug'], ['check', '--format', 'json']]) {
      const { stdout, stderr, exitCode } = await agent([...command, ...args]);
      t.not(exitCode, 2);
      t.same(`${stdout}${stderr}`.match(/.{0,60}(?:PLANTED\d+|PRIVATE KEY|MHcCAQEE)/g), null, command.join(' '));
    }
    t.same(await statuses('--snapshot', saved((await agent(['snapshot', ...args])).stdout)), await statuses(...args));
  });
}

const { root, args } = await writeCase('kubelet/variant-pod-infra-image-flag-on-1-34');
const { stdout: snapshot } = await agent(['snapshot', ...args]);

t.test('a snapshot knows the versions that it was taken with, so another is an upgrade', async (t) => {
  const { stdout } = await agent(['--snapshot', saved(snapshot), '--assume', 'kubelet=1.35.0', '--format', 'json']);
  t.match(JSON.parse(stdout).upgrade, [{ program: 'kubelet', from: /^1\.34\./, to: '1.35.0' }]);
});

t.test('the installed version is the one that is stated, or else that of the package', async (t) => {
  const status = 'Package: kubelet\nStatus: install ok installed\nVersion: 1.34.3-1.1\n';
  const tree = await writeCase({
    base: 'kubelet/variant-pod-infra-image-flag-on-1-34',
    files: { '/var/lib/dpkg/status': status },
  });
  const assuming = (version) => ['--root', tree.root, '--assume', `kubelet=${version}`];
  const flags = async (...args) => (await statuses(...args))['kubelet-flags'];
  t.equal(await flags(...assuming('1.35.0')), 'pass', 'an upgrade');
  t.equal(await flags(...assuming('1.35.0..1.35.0')), 'fail', 'no upgrade');
  const { stdout } = await agent(['snapshot', ...assuming('1.35.0')]);
  t.equal(await flags('--snapshot', saved(stdout)), 'pass', 'a snapshot of the upgrade');
  const earlier = JSON.parse(stdout);
  delete earlier.settings.installed;
  t.equal(
    await flags('--snapshot', saved(JSON.stringify(earlier))),
    'fail',
    'one from before what-ifs keeps its result',
  );
});

t.test('a snapshot answers for other versions as its host does', async (t) => {
  const { stdout: versionless } = await agent(['snapshot', '--root', root]);
  for (const [kubelet, containerd] of [
    ['1.20.4', '1.4.3'],
    ['1.28.2', '1.7.2'],
    ['1.35.0', '2.2.0'],
  ]) {
    const assumed = ['--assume', `kubelet=${kubelet}`, '--assume', `containerd=${containerd}`];
    const direct = await statuses('--root', root, ...assumed);
    const upgrade = [`kubelet=1.34.3..${kubelet}`, `containerd=2.1.4..${containerd}`];
    const upgraded = await statuses('--root', root, ...upgrade.flatMap((one) => ['--assume', one]));
    t.same(await statuses('--snapshot', saved(snapshot), ...assumed), upgraded, kubelet);
    t.same(await statuses('--snapshot', saved(versionless), ...assumed), direct, `${kubelet}, taken without versions`);
  }
});

t.test('what a snapshot lacks is unknown', async (t) => {
  const older = JSON.parse(snapshot);
  delete older.answers['read /proc/swaps'];
  t.has(await statuses('--snapshot', saved(JSON.stringify(older))), { swap: 'unknown', binaries: 'pass' });
});

t.test('a damaged snapshot gets a clear error', async (t) => {
  const damaged = [
    [snapshot.slice(0, 2000), 'not complete JSON'],
    ['null', 'is no snapshot'],
    [snapshot.replace('"formatVersion":1', '"formatVersion":2'), 'needs a newer kubelet-preflight'],
    [snapshot.replace('"live":false,', ''), 'live is missing or wrong'],
    [snapshot.replace('{"text":', '{"txet":'), 'is wrong'],
    [snapshot.replace(/("digest program-header .*":\{"value":).*\}\}/g, '$1null}'), 'no longer fits its question'],
    [Buffer.from(`\uFEFF${snapshot}`, 'utf16le'), 'If it is UTF-16'],
  ];
  for (const [text, stderr] of damaged)
    t.match(await agent(['--snapshot', saved(text)]), { exitCode: 2, stderr }, stderr);
  t.equal(
    (await agent(['--snapshot', saved(`\uFEFF${snapshot.replaceAll('\n', '\r\n')}`)])).exitCode,
    0,
    'a trip through Windows is no damage',
  );
});

t.test('what users stored in format version 1 still opens', async (t) => {
  const stored = (name) => fileURLToPath(new URL(`../fixtures/stored/${name}`, import.meta.url));
  const report = JSON.parse(readFileSync(stored('report-1.json'), 'utf8'));
  const config = saved(readFileSync(stored('config-1.yaml')));
  const replayed = await statuses('--snapshot', stored('snapshot-1.json'));
  t.equal(replayed['cgroup-driver'], 'fail');
  t.same(
    report.checks.filter(({ id, status }) => replayed[id] !== status),
    [],
    'no status changes',
  );
  const live = await statuses('--snapshot', stored('snapshot-1-live.json'));
  t.has(live, JSON.parse(readFileSync(stored('snapshot-1-live.statuses.json'), 'utf8')), 'nor of a running node');
  t.notOk(Object.values(live).includes('unknown'), 'and a newer check is skipped');
  t.match(await agent(['summary', stored('report-1.json')]), { exitCode: 1, stdout: /cgroup-driver/ });
  t.equal((await agent(['list', '--config', config])).exitCode, 0);
});
