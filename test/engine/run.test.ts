import t from 'tap';
import { builtInChecks } from '../../checks/index.ts';
import { fail } from '../../src/engine/plugins/findings.ts';
import { runUntilSettled } from '../../src/engine/wait.ts';
import { treeHost } from '../../src/host/open.ts';
import { Broken, CannotLook, NotApplicable } from '../../src/model/errors.ts';
import { pass } from '../../src/model/finding.ts';
import { silentLog } from '../../src/model/log.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';
import { parseVersion } from '../../src/model/version.ts';
import { textReport } from '../../src/report/text.ts';
import { reportOn } from '../support/inspect.ts';
import { live, runningFor } from '../support/system.ts';
import { writeCase } from '../support/tree.ts';

const check = (id, fact, judge = () => pass('fine')) => ({ id, title: id, needs: { fact }, judge });
const throwing = (error) => () => {
  throw error;
};
const failure = (effect) => fail({ effect, summary: 'bad', message: 'It is bad.', fix: 'Mend it.' });
const outcomes = async (checks, settings) =>
  (await reportOn(checks, { base: 'linux', settings })).checks.map(({ status, summary }) => `${status}: ${summary}`);

t.test('derives skip and unknown from facts, and lets no check spoil another', async (t) => {
  const checks = [
    check('a', throwing(new NotApplicable('no such thing'))),
    check('b', throwing(new Broken('owner', 'it is broken'))),
    check('c', throwing(new CannotLook('needs root'))),
    check('d', () => 1, throwing(new TypeError('oops'))),
    check('e', () => new Promise(() => undefined)),
    check('f', () => 1),
  ];
  t.same(await outcomes(checks, { timeouts: { check: 500, run: 500 } }), [
    'skip: no such thing',
    'skip: it is broken (see owner)',
    'unknown: needs root',
    'unknown: the check itself went wrong: oops',
    'unknown: it did not finish within 0.5 s',
    'pass: fine',
  ]);
});

t.test('gathers a fact once', async (t) => {
  let count = 0;
  const fact = () => ++count;
  await outcomes([check('a', fact), check('b', fact)]);
  t.equal(count, 1);
});

t.test('selects, skips and lowers', async (t) => {
  const checks = ['a', 'b', 'c', 'd'].map((id) =>
    check(
      id,
      () => 1,
      () => failure('kubelet'),
    ),
  );
  const settings = { only: ['a', 'b', 'c'], skip: ['b'], warnOnly: ['c'] };
  t.same(await outcomes(checks, settings), ['fail: bad', 'skip: turned off by --skip or the config', 'warn: bad']);
});

t.test('waits only for what may still come right', async (t) => {
  const { root } = await writeCase({ base: 'linux' });
  const { signal } = new AbortController();
  const attemptsFor = async (effect) => {
    let attempts = 0;
    const checks = [
      check(
        'a',
        () => ++attempts,
        ({ fact }) => (fact < 2 ? failure(effect) : pass('fine')),
      ),
    ];
    const run = { checks, settings: DEFAULT_SETTINGS, openHost: () => treeHost(root, signal), signal, log: silentLog };
    return [(await runUntilSettled(run, { waitMs: 60_000 })).verdict, attempts];
  };
  t.same(await attemptsFor('cluster'), ['pass', 2]);
  t.same(await attemptsFor('kubelet'), ['fail', 1]);
});

/** The programs that a run starts. Only `answered` ones end, so no other can have been waited for. */
async function programsStarted({ answered = [], files, only = [] }) {
  const programs = new Set();
  const { program: answer } = live().probes;
  const program = (input) => {
    programs.add(input.program);
    return answered.includes(input.program) ? answer(input) : new Promise(() => undefined);
  };
  await reportOn([check('a', () => 1)], {
    base: 'kubeadm-containerd-1.7',
    files,
    assume: { kubelet: null, containerd: null },
    probes: { program },
    settings: { timeouts: { check: 500, run: 500 }, only },
  });
  return [...programs].sort();
}

t.test('starts the programs together, unless only some checks are wanted', async (t) => {
  const answered = ['systemctl'];
  t.same(await programsStarted({ answered }), ['/usr/bin/containerd', '/usr/bin/kubelet', 'systemctl']);
  t.same(await programsStarted({ answered, only: ['a'] }), ['systemctl']);
});

t.test('starts the kubelet before systemd has answered only where the unit names the very program', async (t) => {
  const dropIn = (text) => ({ '/etc/systemd/system/kubelet.service.d/90.conf': `[Service]\n${text}\n` });
  t.same(await programsStarted({}), ['/usr/bin/kubelet', 'systemctl']);
  for (const files of [
    dropIn('ExecStart=\nExecStart=/usr/bin/env kubelet'),
    dropIn('RootDirectory=/srv/node'),
    { '/usr/bin/kubelet': { text: '#!/bin/sh\nexec kubelet.real "$@"\n', mode: '0755' } },
  ])
    t.same(await programsStarted({ files }), ['systemctl']);
});

t.test('asks programs in the words under which stored snapshots hold their answers', async (t) => {
  const asked = new Set();
  const probes = { program: (input) => asked.add(JSON.stringify(input)) && { stdout: '' } };
  await reportOn([], { base: 'kubeadm-containerd-1.7', assume: { kubelet: null }, probes });
  t.same([...asked].sort(), [
    '{"program":"/usr/bin/kubelet","args":["--version"],"env":{"GOGC":"off","GOMAXPROCS":"1"}}',
    '{"program":"systemctl","args":["show","--property=LoadState,ActiveState,SubState,Result,MainPID,ExecMainStatus,NRestarts,ExecMainStartTimestampMonotonic,NeedDaemonReload","--","kubelet.service","containerd.service","crio.service","docker.service","cri-docker.service"]}',
    '{"program":"systemctl","args":["show-environment"]}',
  ]);
});

const FLAGS_ENV = '/var/lib/kubelet/kubeadm-flags.env';
const PAUSE_FLAG = '--pod-infra-container-image=registry.k8s.io/pause:3.10';
const fromKubeadm = (flag) => ({ [FLAGS_ENV]: { replace: [['ARGS="', `ARGS="${flag} `]] } });
const KUBEADM = 'kubeadm-containerd-2.1';

/** The report on an upgrade of the kubelet, with its problems and what it sets aside. */
async function upgrading(from, to, { settings, assume, ...spec }) {
  const report = await reportOn(builtInChecks, {
    ...spec,
    assume: { kubelet: to, ...assume },
    settings: { previewsUpgrade: true, installed: from ? { kubelet: parseVersion(from) } : {}, ...settings },
  });
  const findings = report.checks.flatMap(({ findings }) => findings);
  return {
    report,
    text: textReport(report),
    failures: findings.filter(({ status }) => status === 'fail'),
    warnings: findings.filter(({ status }) => status === 'warn'),
    setAside: findings.filter(({ atUpgrade }) => atUpgrade === 'set-aside').map(({ summary }) => summary),
  };
}

t.test('a what-if sets aside what the installer fixes, so a stock node passes', async (t) => {
  const environment = (path, marker) => ({
    [marker]: '',
    [path]: `KUBELET_EXTRA_ARGS=${PAUSE_FLAG}\n`,
    '/etc/systemd/system/kubelet.service.d/20-env.conf': `[Service]\nEnvironmentFile=${path}\n`,
  });
  const okdGates = {
    '/etc/kubernetes/kubelet.conf': { replace: [['featureGates:\n', 'featureGates:\n  ExecProbeTimeout: false\n']] },
  };
  const rows = [
    ['1.34.3', '1.35.0', KUBEADM, fromKubeadm(PAUSE_FLAG), /^kubeadm upgrade drops --pod-infra/],
    ['1.25.4', '1.27.0', KUBEADM, fromKubeadm('--container-runtime=remote'), /drops --container-runtime from/],
    ['1.23.7', '1.24.0', 'kubespray-docker', {}, /^kubespray installs cri-dockerd/],
    ['1.34.1', '1.35.0', 'okd-worker-4.20', {}, /Operator drops --pod-infra/],
    ['1.34.1', '1.36.0', 'okd-worker-4.20', okdGates, /Operator corrects ExecProbeTimeout/],
    ['1.27.6', '1.28.0', 'okd-worker-4.14', {}, /Operator upgrades CRI-O/],
    [
      '1.34.3',
      '1.35.0',
      KUBEADM,
      environment('/etc/eks/kubelet/environment', '/etc/systemd/system/nodeadm-config.service'),
      /^nodeadm drops/,
    ],
    [
      '1.34.3',
      '1.35.0',
      KUBEADM,
      environment('/etc/sysconfig/kubelet', '/usr/lib/systemd/system/kops-configuration.service'),
      /^kOps drops/,
    ],
    [
      '1.34.3',
      '1.35.0',
      KUBEADM,
      environment('/etc/default/kubelet', '/home/kubernetes/bin/configure-helper.sh'),
      /template drops/,
    ],
  ];
  for (const [from, to, base, files, pattern] of rows) {
    const { failures, setAside } = await upgrading(from, to, { base, files });
    t.same([failures, setAside.some((summary) => pattern.test(summary))], [[], true], String(pattern));
  }
});

t.test('what the installer will not fix still fails', async (t) => {
  const extra = `KUBELET_EXTRA_ARGS=${PAUSE_FLAG}\n`;
  const dropIn = '/etc/systemd/system/kubelet.service.d/20-site.conf';
  const ownFlag = {
    '/etc/kubernetes/kubelet.env': { replace: [['KUBELET_ARGS="', 'KUBELET_ARGS="--log-dir=/var/log ']] },
  };
  const rows = [
    [
      '1.34.3',
      '1.35.0',
      KUBEADM,
      { ...fromKubeadm(PAUSE_FLAG), '/etc/default/kubelet': extra },
      '/etc/default/kubelet',
    ],
    [
      '1.34.3',
      '1.35.0',
      KUBEADM,
      { '/etc/default/kubelet': null, [dropIn]: `[Service]\nEnvironment=${extra}` },
      dropIn,
    ],
    // Only kubeadm 1.26 takes it out, and this node is past that.
    ['1.26.3', '1.27.0', KUBEADM, fromKubeadm('--container-runtime=remote'), FLAGS_ENV],
    [
      '1.23.7',
      '1.24.0',
      'kubeadm-containerd-1.7',
      fromKubeadm(
        '--container-runtime=remote --container-runtime-endpoint=unix:///run/containerd/containerd.sock --network-plugin=cni',
      ),
      FLAGS_ENV,
    ],
    ['1.25.4', '1.26.0', 'kubespray-containerd', ownFlag, '/etc/kubernetes/kubelet.env'],
    // The ConfigMap brings it back.
    ['1.29.4', '1.30.0', 'kubelet/unlimited-swap-on-1-30', {}, '/var/lib/kubelet/config.yaml'],
  ];
  for (const [from, to, base, files, path] of rows) {
    const { failures } = await upgrading(from, to, { base, files });
    t.same(
      failures.map(({ atUpgrade, evidence }) => [atUpgrade, evidence[0].path]),
      [['new', path]],
      `${path} at ${to}`,
    );
  }
});

t.test('a what-if speaks of the upgrade, and tells old failures from new', async (t) => {
  const files = { '/etc/default/kubelet': `KUBELET_EXTRA_ARGS=${PAUSE_FLAG}\n` };
  const running = live({ 'kubelet.service': runningFor(3600) });
  const spec = { base: KUBEADM, files: { ...files, '/run/systemd/system': { dir: true } }, ...running };
  const { report, text, failures } = await upgrading('1.34.3', '1.35.0', {
    ...spec,
    settings: { only: ['kubelet-flags'] },
  });
  t.match(report, { host: { kubelet: 'running' }, upgrade: [{ program: 'kubelet', from: '1.34.3', to: '1.35.0' }] });
  t.match(failures, [{ message: /^After the upgrade/, caution: /only once the new version is installed/ }]);
  t.match(text, /after the upgrade: 1 fail\nThe upgrade of kubelet from 1.34.3 to 1.35.0 would break this node/);
  t.notMatch(text, 'next start');

  const old = await upgrading('1.34.3', '1.35.0', { base: KUBEADM, files: { '/usr/sbin/runc': null } });
  t.match(old.text, /brings no failure.*\nFailing already, without the upgrade: binaries\./);
});

t.test('there is no what-if without a known version that changes, or for the gate', async (t) => {
  const spec = { base: KUBEADM, files: fromKubeadm(PAUSE_FLAG) };
  for (const [from, settings] of [[undefined], ['1.35.0'], ['1.34.3', { previewsUpgrade: false }]]) {
    const { report } = await upgrading(from, '1.35.0', { ...spec, settings });
    t.same([report.verdict, report.upgrade], ['fail', undefined]);
  }
  const dpkg = { '/var/lib/dpkg/status': 'Package: kubelet\nStatus: hold ok installed\nVersion: 1.34.3-1.1\n' };
  const { report } = await upgrading(undefined, '1.35.0', { ...spec, files: { ...spec.files, ...dpkg } });
  t.match(report, { verdict: 'pass', upgrade: [{ from: '1.34.3' }] }, "a tree's packages tell the version");
});

t.test('a what-if knows skew, and steps that are too long', async (t) => {
  const base = 'joining/kubelet-newer-than-api-server';
  const found = async (from, to, spec = { base }) => {
    const { failures, warnings } = await upgrading(from, to, spec);
    return [...failures, ...warnings].map(({ status, summary }) => `${status}: ${summary}`);
  };
  t.same(await found('1.29.4', '1.30.0'), []);
  t.same(await found('1.30.3', '1.31.0'), ['warn: the control plane must be upgraded first']);
  t.same(await found('1.31.1', '1.32.0'), ['fail: the kubelet is newer than its API server'], 'it is already');
  t.same(await found('1.28.2', '1.30.0'), ['warn: the upgrade skips a minor release']);
  t.same(await found('1.27.6', '1.29.0', { base: 'okd-worker-4.14' }), []);
  t.same(await found('1.27.6', '1.30.0', { base: 'okd-worker-4.14' }), ['warn: the upgrade skips a minor release']);
  t.ok((await found('1.25.1', '1.26.0')).includes('warn: the kubelet is too old for its API server'));
});

t.test('a version that the tables lack is not asked for again', async (t) => {
  for (const version of ['1.14.1', '2.0.0']) {
    const { text } = await upgrading(undefined, version, { base: KUBEADM, files: fromKubeadm(PAUSE_FLAG) });
    t.match(text, `is not judged for kubelet ${version}`);
    t.notMatch(text, '--assume');
  }
});

t.test('what a what-if sets aside hides no failure of today', async (t) => {
  for (const [files, cause] of [
    [{ '/etc/docker/daemon.json': '{' }, /config/],
    [{ '/etc/systemd/system/docker.service': null }, /docker-unreachable/],
  ]) {
    const { report, failures, text } = await upgrading('1.23.7', '1.24.6', { base: 'kubespray-docker', files });
    t.match([report.verdict, failures[0], text], ['fail', { cause, atUpgrade: undefined }, /Failing already/]);
  }
});
