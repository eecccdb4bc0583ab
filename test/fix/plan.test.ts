// The planner, given fixes of the test's own on a healthy host whose real checks judge the draft.
import t from 'tap';
import { builtInChecks } from '../../checks/index.ts';
import * as step from '../../src/model/fix.ts';
import { textReport } from '../../src/report/text.ts';
import { reportOn } from '../support/inspect.ts';

const TOML = '/etc/containerd/config.toml';
const CONFIG = '/var/lib/kubelet/config.yaml';
const comment = (text) => step.insertAfter({ path: TOML, line: 0 }, `# ${text}`);

/** Each fix becomes a warning, or with `stops` a failure. */
async function planned(fixes, spec = {}) {
  const own = fixes.map(({ stops, ...fix }, index) => ({
    id: `own-${index}`,
    needs: {},
    judge: () => ({
      cause: 'disk-full',
      summary: `problem ${index}`,
      message: 'm',
      stops,
      fix: { text: 'Do it.', ...fix },
    }),
  }));
  const report = await reportOn([...builtInChecks, ...own], { base: 'kubeadm-containerd-1.7', ...spec });
  const findings = report.checks.filter(({ id }) => id.startsWith('own-')).map(({ findings }) => findings[0]);
  return { report, findings, commands: findings.flatMap(({ commands = [] }) => commands) };
}
const only = async (fix, spec) => (await planned([fix], spec)).findings[0];

t.test('each daemon restarts once, at the end, in JSON and in the text', async (t) => {
  const { commands, report } = await planned([
    { steps: [step.restart('kubelet.service'), step.run('a'), step.restart('containerd')] },
    { stops: 'pods', steps: [step.writeFile('/etc/systemd/system/b.service', '#'), step.restart('containerd')] },
  ]);
  const closing = ['systemctl daemon-reload', 'systemctl restart containerd', 'systemctl restart kubelet'];
  t.same(commands, ['a', "printf '%s\\n' '#' > /etc/systemd/system/b.service", ...closing]);
  t.same(textReport(report).match(/printf|(?<=run: +)a$|systemctl .*/gm), ['printf', 'a', ...closing]);
});

t.test('fixes that share a step or move lines of one file are run as one, under the worst', async (t) => {
  const { findings } = await planned([
    { steps: [comment('a')] },
    { stops: 'pods', steps: [comment('a'), comment('b')] },
  ]);
  t.match(findings[0], { commands: undefined, fix: /commands for "problem 1" do this too/ });
  t.equal(findings[1].commands.length, 2);
});

t.test('a fix that would make a new failure gives no commands, and the others keep theirs', async (t) => {
  const table = (key) => step.append(TOML, ['[debug]', `${key} = ""`]);
  const { findings } = await planned([
    { steps: [table('level')] },
    { steps: [table('address')] },
    { steps: [step.run('c')] },
  ]);
  t.same(
    findings.map(({ commands }) => commands?.length),
    [1, undefined, 1],
  );
  t.match(findings[1].fix, /No commands are given/);
  t.notOk((await only({ steps: [step.move('/usr/sbin/runc', '/usr/sbin/runc.old')] })).commands);
  t.notOk((await only({ steps: [step.link('/usr/bin/kubelet', '/usr/bin/none')] })).commands);
  t.notOk((await only({ steps: [step.systemctl('mask', 'containerd.service')] })).commands);
});

t.test('an edit that would miss its line gives no commands', async (t) => {
  for (const edit of [
    step.replaceText({ path: CONFIG, line: 1 }, 'absent', 'x'),
    step.commentOut({ path: CONFIG, line: 9999 }),
    step.commentOut({ path: '/etc/unread' }),
  ])
    t.notOk((await only({ steps: [edit] }, { files: { '/etc/unread': 'a\n' } })).commands);
});

t.test('nothing is restarted while a failure stands that would keep it down', async (t) => {
  const { findings, commands } = await planned([
    { stops: 'kubelet' },
    { steps: [step.run('a'), step.restart('containerd')] },
  ]);
  t.same(commands, ['a']);
  t.match(findings[1].fix, /Restart only once/);
});

t.test('a step that needs a decision, or destroys state, is never under run', async (t) => {
  const { findings, commands, report } = await planned([
    { onlyIf: 'there is no such disk', steps: [step.makeDirectory('/data')] },
    { steps: [step.remove('/etc/hostname'), step.restart('kubelet')] },
  ]);
  t.same(commands, []);
  t.match(findings[0], {
    safety: 'manual',
    caution: 'Only if there is no such disk.',
    manualCommands: ['mkdir -p /data'],
  });
  t.match(findings[1], { safety: 'manual', caution: /no longer need \/etc\/hostname/ });
  t.match(textReport(report), /by hand: +# mkdir -p \/data/);
});

t.test('a step that disrupts pods says so', async (t) => {
  t.match(await only({ steps: [step.restart('docker')] }), { safety: 'disruptive', caution: /stops its containers/ });
  t.match(await only({ steps: [step.restart('kubelet'), step.REBOOT] }), {
    safety: 'disruptive',
    commands: ['systemctl reboot'],
  });
  t.match(await only({ steps: [step.restart('kubelet')] }), { safety: 'safe', caution: undefined });
});

t.test('only a program is made executable', async (t) => {
  const files = { '/etc/secret': { text: 'A=1\n', mode: '0600' }, '/opt/run': { text: '#!/bin/sh\n', mode: '0600' } };
  t.notOk((await only({ steps: [step.makeExecutable('/etc/secret')] }, { files })).commands);
  t.same((await only({ steps: [step.makeExecutable('/opt/run')] }, { files })).commands, ['chmod 700 /opt/run']);
});

t.test('a command that redaction or escaping would change is not given', async (t) => {
  for (const path of ["/opt/token='$(touch ran)'", '/opt/a\nb', '/opt/\x1b[2J', '-rf'])
    t.notOk((await only({ steps: [step.makeDirectory(path)] })).commands, JSON.stringify(path));
});

t.test('a read-only file is not edited', async (t) => {
  const files = { '/proc/mounts': { append: '/dev/b /etc/containerd ext4 ro 0 0\n' } };
  t.match(await only({ steps: [comment('a')] }, { files }), {
    commands: undefined,
    permanent: /config.toml is read-only/,
  });
});

t.test('the installer that owns a file says how a change is made permanent', async (t) => {
  const setting = { key: 'kubelet.maxPods', value: '250' };
  const marker = (path) => ({ files: { [path]: '' } });
  const rows = [
    [{}, CONFIG, /kubeadm upgrade.*set maxPods: 250 in the kubelet-config ConfigMap/],
    [{ base: 'core/runc-not-installed' }, '/etc/kubernetes/kubelet-config.yaml', /kubelet_max_pods: 250/],
    [{ base: 'okd-worker-4.14' }, '/etc/kubernetes/kubelet.conf', /KubeletConfig.*Degraded/],
    [
      marker('/etc/systemd/system/nodeadm-config.service'),
      '/etc/kubernetes/kubelet/config.json',
      /each boot.*spec.kubelet.config/,
    ],
    [marker('/usr/lib/systemd/system/kops-configuration.service'), TOML, /each boot.*kops edit cluster/],
    [marker('/home/kubernetes/bin/configure-helper.sh'), '/etc/default/kubelet', /each boot.*kube-env/],
    [marker('/etc/NIXOS'), '/nix/store/a-kubelet.yaml', /read-only.*configuration\.nix/],
    [
      { files: { '/etc/os-release': 'ID=flatcar\n' } },
      '/usr/share/containerd/config.toml',
      /read-only.*CONTAINERD_CONFIG/,
    ],
  ];
  for (const [spec, file, pattern] of rows) t.match((await only({ file, setting }, spec)).permanent, pattern, file);
  t.notOk((await only({ file: TOML })).permanent, 'nobody owns it');
  t.notOk((await only({ file: CONFIG, restores: true })).permanent, "the installer's copy is sound");
});

t.test('a tree that does not tell its version hears how to ask about an upgrade', async (t) => {
  const fix = { file: '/var/lib/kubelet/kubeadm-flags.env', setting: { key: 'flag.pod-infra-container-image' } };
  const at = (kubelet) => ({ assume: { kubelet }, settings: { previewsUpgrade: true } });
  t.match((await only(fix, at('1.35.0'))).permanent, /kubeadm upgrade sees to this.*kubelet=INSTALLED\.\.1\.35\.0/);
  t.notOk((await only(fix, at('1.36.0'))).permanent, 'kubeadm 1.36 leaves the flag');
  t.notOk((await only(fix, { ...at('1.35.0'), probes: {} })).permanent, 'a live host tells its version');
});

t.test('a failure that only the draft shows is named where it keeps a restart back', async (t) => {
  const files = {
    '/etc/default/kubelet': 'KUBELET_EXTRA_ARGS=--container-runtime-endpoint=unix:///var/run/dockershim.sock\n',
    [TOML]: 'disabled_plugins = ["cri"]\n',
  };
  const { checks } = await reportOn(builtInChecks, { base: 'kubeadm-containerd-1.7', files });
  t.match(
    checks.filter(({ status }) => status === 'fail'),
    { length: 1, 0: { findings: [{ fix: /One shows only after this fix: .*cri plugin is disabled/ }] } },
  );
});
