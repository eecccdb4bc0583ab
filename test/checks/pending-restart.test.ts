import t from 'tap';
import pendingRestart from '../../checks/pending-restart.ts';
import swap from '../../checks/swap.ts';
import { textReport } from '../../src/report/text.ts';
import { reportOn } from '../support/inspect.ts';
import { flags, judging, KUBEADM, live, runningFor } from '../support/system.ts';

const judged = judging(pendingRestart);
const ARGS = [
  '--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf',
  '--kubeconfig=/etc/kubernetes/kubelet.conf',
  '--config=/var/lib/kubelet/config.yaml',
  '--container-runtime-endpoint=unix:///var/run/containerd/containerd.sock',
];
const daemon = (pid, more = [], exe = '/usr/bin/kubelet') => ({
  [`/proc/${pid}/cmdline`]: `${['/usr/bin/kubelet', ...ARGS, ...more].join('\0')}\0`,
  [`/proc/${pid}/exe`]: { link: exe },
});
// The tree is written as the test runs, so only a kubelet that has just started is younger than its files.
const justStarted = (more) => live({ 'kubelet.service': runningFor(0, more) });

t.test('passes a kubelet that runs what is on disk', async (t) => {
  t.equal((await judged(daemon(700), justStarted())).status, 'pass');
});

t.test('finds the kubelet below a wrapper that does not exec', async (t) => {
  const wrapper = { '/proc/700/cmdline': '/bin/sh\0/opt/start\0', '/proc/700/task/700/children': '701 ' };
  t.equal((await judged({ ...wrapper, ...daemon(701) }, justStarted())).status, 'pass');
});

t.test('names the arguments that differ, with their line', async (t) => {
  t.match((await judged({ ...daemon(700, ['--v=2']), ...flags('--v=4') }, justStarted())).findings[0], {
    status: 'warn',
    message: /gained --v=4 and its command line has lost --v=2/,
    evidence: [{ path: '/etc/default/kubelet', line: 1 }],
    commands: ['systemctl restart kubelet'],
  });
});

t.test('sees a program that was replaced', async (t) => {
  const { findings } = await judged(daemon(700, [], '/usr/bin/kubelet (deleted)'), justStarted());
  t.match(findings[0].message, '/usr/bin/kubelet was replaced');
});

t.test('sees files that changed after the start', async (t) => {
  const { findings } = await judged(daemon(700), live({ 'kubelet.service': runningFor(600) }));
  t.match(findings[0].message, '/var/lib/kubelet/config.yaml changed');
});

t.test('a stopped kubelet can only need a reload', async (t) => {
  t.equal((await judged({}, live())).status, 'skip');
  t.match((await judged({}, live({ 'kubelet.service': { NeedDaemonReload: 'yes' } }))).findings[0], {
    status: 'warn',
    commands: ['systemctl daemon-reload'],
  });
});

t.test('the report closes with what sets now apart from the next start', async (t) => {
  const text = async (base, unit) => textReport(await reportOn([swap], { base, ...live({ 'kubelet.service': unit }) }));
  const crashed = { ActiveState: 'activating', Result: 'exit-code', ExecMainStatus: 1 };
  t.match(await text('kubelet/swap-on-zram', runningFor(600)), 'is running, but will fail at its next start');
  t.match(await text(KUBEADM, crashed), 'last failed, but no check does');
  t.notMatch(await text('kubelet/swap-on-zram', crashed), /is running|last failed/);
  t.notMatch(await text(KUBEADM, runningFor(600)), /is running|last failed/);
});
