import t from 'tap';
import units from '../../checks/units.ts';
import { resultOf } from '../support/inspect.ts';

const base = 'kubeadm-containerd-1.7';
const DROP_IN = '/etc/systemd/system/kubelet.service.d/20-site.conf';
const judged = (files, other = base) => resultOf(units, { base: other, files });

const refused = {
  'a link to /dev/null masks': [{ '/etc/systemd/system/kubelet.service': { link: '/dev/null' } }, /is masked/],
  'an empty file masks': [{ '/etc/systemd/system/kubelet.service': '' }, /is masked/],
  'a second ExecStart': [{ [DROP_IN]: '[Service]\nExecStart=/usr/bin/kubelet --v=2\n' }, /more than one ExecStart/],
  'a reset alone': [{ [DROP_IN]: '[Service]\nExecStart=\n' }, /no ExecStart/],
  'an open quote': [{ [DROP_IN]: '[Service]\nExecStart=\nExecStart=/usr/bin/kubelet "--v=2\n' }, /never closed/],
  'a relative program': [{ [DROP_IN]: '[Service]\nExecStart=\nExecStart=bin/kubelet\n' }, /neither an absolute/],
  'an unknown specifier': [
    { [DROP_IN]: '[Service]\nExecStart=\nExecStart=/usr/bin/kubelet --x=%40\n' },
    /specifier %4/,
  ],
  'a required environment file': [
    { [DROP_IN]: '[Service]\nEnvironmentFile=/etc/site.env\n' },
    /site.env, which does not exist/,
  ],
  'a working directory': [
    { [DROP_IN]: '[Service]\nWorkingDirectory=/srv/kubelet\n' },
    /WorkingDirectory \/srv\/kubelet/,
  ],
  'a condition': [{ [DROP_IN]: '[Unit]\nConditionPathExists=/etc/ready\n' }, /ConditionPathExists=\/etc\/ready/],
  'a required unit': [
    { [DROP_IN]: '[Unit]\nRequires=docker.service\n' },
    /requires docker.service, which is not installed/,
  ],
  'drop-ins without a unit': [{ '/usr/lib/systemd/system/kubelet.service': null }, /has no unit file/],
};
for (const [name, [files, summary]] of Object.entries(refused)) {
  t.test(`fails for ${name}`, async (t) => {
    t.match(await judged(files), { status: 'fail', summary, findings: [{ effect: 'kubelet', fix: String }] });
  });
}

const ignored = {
  export: [{ '/etc/default/kubelet': 'export KUBELET_EXTRA_ARGS=--v=2\n' }, /knows no "export"/],
  'a byte order mark': [{ '/etc/default/kubelet': '\uFEFFKUBELET_EXTRA_ARGS=--v=2\n' }, /byte order mark/],
  'an unquoted space': [{ [DROP_IN]: '[Service]\nEnvironment=A=--v=2 --max-pods=9\n' }, /unquoted space/],
  'a missing header': [{ [DROP_IN]: 'Environment=A=1\n' }, /before any section header/],
  'the wrong section': [{ [DROP_IN]: '[Unit]\nEnvironment=A=1\n' }, /under \[Unit\]/],
  'a continued comment on Ubuntu 22.04': [
    { '/etc/default/kubelet': '# old \\\nKUBELET_EXTRA_ARGS=--v=2\n' },
    /ends in a backslash/,
  ],
};
for (const [name, [files, message]] of Object.entries(ignored)) {
  t.test(`warns of ${name}`, async (t) => {
    t.match(await judged(files), { status: 'warn', findings: [{ message, evidence: [{ line: Number }] }] });
  });
}

const harmless = {
  'optional files and folders': {
    [DROP_IN]: '[Service]\nEnvironmentFile=-/etc/site.env\nWorkingDirectory=-/srv/kubelet\n',
  },
  'a wanted unit that is not installed': { [DROP_IN]: '[Unit]\nWants=docker.service\n' },
  'CRLF and a byte order mark in a drop-in': {
    [DROP_IN]: '\uFEFF[Service]\r\nExecStart=\r\nExecStart=/usr/bin/kubelet \\\r\n $KUBELET_KUBECONFIG_ARGS\r\n',
  },
  'a masked drop-in': {
    '/usr/lib/systemd/system/kubelet.service.d/20-site.conf': '[Service]\nExecStart=/usr/bin/kubelet\n',
    [DROP_IN]: { link: '/dev/null' },
  },
};
for (const [name, files] of Object.entries(harmless)) {
  t.test(`passes ${name}`, async (t) => t.equal((await judged(files)).status, 'pass'));
}

t.test('passes an environment file that an earlier unit writes', async (t) => {
  t.equal((await judged({ '/etc/node-sizing.env': null }, 'okd-worker-4.14')).status, 'pass');
});

t.test('is skipped where no kubelet is installed', async (t) => {
  t.match(await judged({}, 'linux'), { status: 'skip', summary: 'no kubelet is installed' });
});

t.test('a missing account fails only where no other source could know it', async (t) => {
  const status = async (files) => (await judged(files, 'launch/user-does-not-exist')).status;
  t.same(
    (await judged({}, 'launch/user-does-not-exist')).findings.map((one) => one.status),
    ['fail', 'pass'],
  );
  const doubtful = {
    'in the file': { '/etc/passwd': { append: 'kube:x:999:999::/:/bin/false\n' } },
    'not captured': { '/etc/passwd': null },
    SSSD: { '/etc/nsswitch.conf': { append: 'passwd: files [NOTFOUND=continue] sss\n' } },
    NIS: { '/etc/passwd': { append: '+::::::\n' } },
    sysusers: { '/usr/lib/sysusers.d/kube.conf': 'u kube -\n' },
    userdb: { '/etc/userdb/kube.user': '{}' },
    dynamic: { [DROP_IN]: '[Service]\nDynamicUser=yes\n' },
    'made first': { [DROP_IN]: '[Service]\nExecStartPre=-+/usr/sbin/useradd kube\n' },
  };
  for (const [name, files] of Object.entries(doubtful)) t.equal(await status(files), 'warn', name);
});

t.test("a missing group fails, also where it is a required socket's", async (t) => {
  const groups = { '/etc/group': 'root:x:0:\nadm:x:4:\n' };
  const service = (line) => judged({ ...groups, [DROP_IN]: `[Service]\n${line}\n` });
  t.match(await service('Group=kube'), { status: 'fail', summary: /Group=kube/ });
  t.match(await service('SupplementaryGroups=adm docker'), { status: 'fail', summary: /Groups=docker/ });
  t.equal((await service('Group=adm\nSupplementaryGroups=4')).status, 'pass');
  t.equal((await service('Group=4711')).status, 'fail');
  const socket = {
    [DROP_IN]: '[Unit]\nRequires=site.socket\n',
    '/etc/systemd/system/site.socket': '[Socket]\nListenStream=/run/site.sock\nSocketGroup=docker\n',
  };
  t.match(await judged({ ...groups, ...socket }), { status: 'fail', summary: /SocketGroup=docker/ });
});

t.test('hardening fails only where the kubelet is known to exit', async (t) => {
  const status = async (lines) => (await judged({ [DROP_IN]: `[Service]\n${lines}\n` })).status;
  t.equal(await status('PrivateDevices=true'), 'fail');
  t.equal(await status('ProtectKernelLogs=yes'), 'warn');
  t.equal(await status('ProtectSystem=full\nPrivateDevices=no'), 'pass');
  t.equal(await status('ProtectSystem=strict\nReadWritePaths=/var -/srv/gone /run/gone'), 'pass');
});

t.test('a required mount may come from /etc/fstab, or be there already', async (t) => {
  const status = async (files) => (await judged(files, 'launch/required-mount-is-gone')).status;
  const line = { append: '/dev/vdb /var/lib/kubelet xfs rw,noauto 0 0\n' };
  t.equal(await status({ '/etc/fstab': line }), 'pass');
  t.equal(await status({ '/proc/mounts': line }), 'pass');
});

t.test('a required service fails the start only where systemd waits for its failure', async (t) => {
  const OTHER = '/etc/systemd/system/site.service';
  const status = async (unit, order = 'After=site.service', files = {}) =>
    (await judged({ [DROP_IN]: `[Unit]\nRequires=site.service\n${order}\n`, [OTHER]: unit, ...files })).status;
  const gone = '[Service]\nType=oneshot\nExecStart=/opt/site.sh\n';
  t.equal(await status(gone), 'fail');
  t.equal(await status(`[Unit]\nBefore=kubelet.service\n${gone}`, ''), 'fail', 'ordered from the other side');
  t.equal(await status(gone.replace('=/opt', '=/bin/bash /opt')), 'fail', 'through a shell');
  t.equal(await status(gone, ''), 'pass', 'not ordered');
  t.equal(await status(gone.replace('oneshot', 'simple')), 'pass', 'started before its program runs');
  t.equal(await status(gone.replace('=/opt', '=-/opt')), 'pass', 'may fail');
  t.equal(await status(gone.replace('/opt', '/run')), 'pass', 'made at boot');
  t.equal(await status(`[Unit]\nConditionPathExists=/dev/nvidia0\n${gone}`), 'pass', 'skipped');
  t.equal(await status('[Service]\nRemainAfterExit=yes\nExecStop=/bin/rm -f /a\n'), 'pass', 'only stops');
  const fetch = { '/etc/systemd/system/fetch.service': '[Service]\nExecStart=/bin/cp /srv/a /opt/site.sh\n' };
  t.equal(await status(`[Unit]\nAfter=fetch.service\n${gone}`, undefined, fetch), 'pass', 'installed first');
});

t.test('Type=forking and WatchdogSec= fail only where systemd will stop the kubelet', async (t) => {
  const status = async (lines, other) => (await judged({ [DROP_IN]: `[Service]\n${lines}\n` }, other)).status;
  t.equal(await status('Type=forking'), 'fail');
  t.equal(await status('Type=forking\nTimeoutStartSec=0'), 'pass');
  t.not(await status('Type=forking\nExecStart=\nExecStart=/bin/sh -c "/usr/bin/kubelet &"'), 'fail');
  t.equal(await status('WatchdogSec=30s'), 'fail');
  t.equal(await status('WatchdogSec=0'), 'pass');
  t.equal(await status('WatchdogSec=30s', 'kubeadm-containerd-2.1'), 'pass');
});

t.test('a disabled kubelet is in order where its installer starts it', async (t) => {
  const WANTS = '/etc/systemd/system/multi-user.target.wants';
  const disabled = { [`${WANTS}/kubelet.service`]: null };
  t.equal((await judged(disabled)).status, 'warn');
  const starter = { [`${WANTS}/nodeadm-run.service`]: { link: '../nodeadm-run.service' } };
  t.equal((await judged({ ...disabled, ...starter })).status, 'pass');
});

t.test('before the join, only a missing path that kubeadm writes is forgiven', async (t) => {
  const status = async (condition) => {
    const files = { [DROP_IN]: `[Unit]\nConditionPathExists=${condition}\n`, '/etc/kubernetes/hold': '' };
    return (await judged(files, 'kubelet/installed-but-not-joined')).status;
  };
  t.equal(await status('/var/lib/kubelet/config.yaml'), 'pass');
  t.equal(await status('/srv/etc/kubernetes/ready'), 'fail');
  t.equal(await status('!/etc/kubernetes/hold'), 'fail');
});

t.test("a drop-in's second ExecStart= gets its reset, and a package's own file is not edited", async (t) => {
  const text =
    '[Service]\nExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS\n';
  const commands = async (path) => (await judged({ [path]: text })).findings[0].commands;
  t.same(await commands(DROP_IN), [
    `sed -i --follow-symlinks '1a\\ExecStart=' ${DROP_IN}`,
    'systemctl daemon-reload',
    'systemctl restart kubelet',
  ]);
  t.equal(await commands(DROP_IN.replace('/etc', '/usr/lib')), undefined);
});
