import t from 'tap';
import { builtInChecks } from '../../../checks/index.ts';
import kubeletConfig from '../../../checks/kubelet-config.ts';
import { kubeletLaunch } from '../../../src/facts/kubelet/launch.ts';
import { launchOf } from '../../../src/facts/launch/launch.ts';
import { factOf, reportOn, resultOf } from '../../support/inspect.ts';

const base = 'kubeadm-containerd-2.1';
const DROP_IN = '/etc/systemd/system/kubelet.service.d/20-site.conf';
const CONFIG = '/var/lib/kubelet/config.yaml';
const program = { program: 'x86_64' };
const script = (text) => ({ text: `#!/bin/sh\n${text}\n`, mode: '0755' });
const tools = Object.fromEntries(['cp', 'rsync', 'tar', 'ln'].map((name) => [`/usr/bin/${name}`, program]));
const first = (command) => ({ ...tools, [DROP_IN]: `[Service]\nExecStartPre=${command}\n` });
const earlier = (command, before = 'kubelet.service') => ({
  '/etc/systemd/system/setup.service': `[Unit]\nBefore=${before}\n[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=${command}\n`,
  '/etc/systemd/system/multi-user.target.wants/setup.service': { link: '../setup.service' },
});
const off = { '/proc': null, '/sys': null, '/run': null };
const image = { '/var/lib/extensions/node.raw': 'an image' };
const noConfig = { [CONFIG]: null };
const noRunc = { '/usr/sbin/runc': null };
const hiddenRunc = { ...noRunc, '/opt/bin/runc': program };
const noRuntime = { '/usr/lib/systemd/system/containerd.service': null };
const withFlag = (flag) => ({
  [DROP_IN]: `[Service]\nExecStart=\nExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS ${flag}\n`,
});
const needsValue = withFlag('--max-pods=${PODS}');
const generator = (file) => ({ '/etc/systemd/system-environment-generators/50-site': file });

/** Each host that may well start stands beside one like it that does not. */
const pairs = {
  'a directory that cp copies into another': [
    { ...noConfig, ...first('/usr/bin/cp -r /srv/kubelet /var/lib/') },
    { ...noConfig, ...first('/usr/bin/cp -r /srv/other /var/lib/') },
  ],
  "a directory's contents": [
    { ...noConfig, ...first('/usr/bin/cp -a -t /var/lib/kubelet /srv/seed/.') },
    { ...noConfig, ...first('/usr/bin/cp /srv/seed/notes.txt /var/lib/kubelet/') },
  ],
  'what rsync copies': [
    { ...noConfig, ...first('/usr/bin/rsync -rt /srv/seed/ /var/lib/kubelet') },
    { ...noConfig, ...first('/usr/bin/rsync -a /var/lib/kubelet/ /srv/backup') },
  ],
  'an archive that an earlier unit unpacks': [
    { ...noConfig, ...earlier('/opt/setup'), '/opt/setup': script('to=/var/lib\ntar -xf /srv/a.tar -C "$to"') },
    { ...noConfig, ...earlier('/opt/setup'), '/opt/setup': script('tar -xf /srv/a.tar -C /srv/www') },
  ],
  "a site's compiled program that runs first": [
    { ...noConfig, ...earlier('/opt/setup'), '/opt/setup': program },
    { ...noConfig, ...earlier('/opt/setup', 'getty.target'), '/opt/setup': program },
  ],
  'a kubelet that an earlier unit downloads': [
    { '/usr/bin/kubelet': null, ...earlier('/opt/setup'), '/opt/setup': script('curl -o /usr/bin/kubelet "$URL"') },
    { '/usr/bin/kubelet': null, ...earlier('/opt/setup'), '/opt/setup': script('/usr/bin/kubelet --version') },
  ],
  'a runc that an earlier unit installs': [
    { ...noRunc, ...earlier('/usr/bin/install /srv/runc /usr/local/bin/', 'containerd.service') },
    { ...noRunc, ...earlier('/usr/bin/install /srv/jq /usr/local/bin/', 'containerd.service') },
  ],
  "a runtime's config that an earlier unit writes": ['/etc/containerd', '/etc/other'].map((directory) => ({
    '/etc/containerd/config.toml': null,
    ...earlier(`/usr/bin/cp /srv/config.toml ${directory}/`, 'containerd.service'),
    '/etc/systemd/system/containerd.service':
      '[Service]\nExecStart=/usr/bin/containerd -c /etc/containerd/config.toml\n',
    '/usr/bin/containerd': program,
  })),
  'a runc in a system extension': [
    { ...noRunc, ...off, ...image },
    { ...noRunc, ...image },
  ],
  'a runtime in a system extension': [
    { ...noRuntime, ...off, ...image },
    { ...noRuntime, ...off },
  ],
  'an extension that is a directory': [
    { '/usr/bin/kubelet': null, ...off, '/var/lib/extensions/node/usr/bin/kubelet': program },
    { '/usr/bin/kubelet': null, ...off, '/var/lib/extensions/node/usr/bin/htop': program },
  ],
  'a file that tmpfiles copies at boot': [
    { ...noConfig, ...off, '/etc/tmpfiles.d/node.conf': `C ${CONFIG} - - - - /usr/share/node/config.yaml\n` },
    { ...noConfig, ...off, '/etc/tmpfiles.d/node.conf': 'd /var/lib/kubelet 0755\n' },
  ],
  'a value that an earlier unit hands over': [
    { ...needsValue, ...earlier('/opt/setup'), '/opt/setup': script('systemctl set-environment $(cat /srv/values)') },
    { ...needsValue, ...earlier('/usr/bin/systemctl set-environment OTHER=1') },
  ],
  'a value from a generator': [
    { ...needsValue, ...generator(program) },
    { ...needsValue, '/usr/lib/systemd/system-environment-generators/snapd-env-generator': program },
  ],
  'a PATH from a generator': [
    { ...hiddenRunc, ...generator(script('echo "PATH=$PATH:/opt/bin"')) },
    { ...hiddenRunc, ...generator(script('echo EDITOR=vi')) },
  ],
  '.include': [239, 246].map((version) => ({
    [`/usr/lib/systemd/libsystemd-shared-${version}.so`]: '',
    '/etc/systemd/system/kubelet.service': '.include /usr/lib/systemd/system/kubelet.service\n',
    '/usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf': null,
    '/etc/kubernetes': null,
  })),
  'the prefix |': [258, 257].map((version) => ({
    [`/usr/lib/systemd/libsystemd-shared-${version}.so`]: '',
    ...first('|cd /var/lib && true'),
  })),
};
const failed = async (files) =>
  (await reportOn(builtInChecks, { base, files })).checks.filter(({ status }) => status === 'fail');
for (const [name, [unseen, missing]] of Object.entries(pairs)) {
  t.test(`${name} is not taken for missing`, async (t) => {
    t.same(
      (await failed(unseen)).map(({ summary }) => summary),
      [],
    );
    t.not((await failed(missing)).length, 0);
  });
}

const live = (files, { environment = '', state = 'MainPID=0' }) => ({
  base,
  files: { ...files, '/run/systemd/system': { dir: true } },
  probes: {
    program: ({ args }) => ({
      exitCode: 0,
      stderr: '',
      stdout: args[0] === 'show' ? Array(5).fill(state).join('\n\n') : environment,
    }),
  },
});

t.test('a running systemd tells its own environment', async (t) => {
  const { args } = await factOf(
    kubeletLaunch,
    live(withFlag('--max-pods=${PODS} $MORE'), { environment: "PODS=58\nMORE=$'--v=2 --a=\\'b\\''\n" }),
  );
  t.same(
    args.slice(-3).map(({ value }) => value),
    ['--max-pods=58', '--v=2', '--a=b'],
  );
});

t.test("a compiled wrapper's PATH is read from the running daemon", async (t) => {
  const files = {
    '/nix/store/a-containerd/bin/containerd': program,
    '/etc/systemd/system/containerd.service': '[Service]\nExecStart=/nix/store/a-containerd/bin/containerd\n',
    '/proc/77/exe': { link: '/nix/store/a-containerd/bin/.containerd-wrapped' },
    '/proc/77/environ': 'A=1\0PATH=/nix/store/b-runc/bin\0',
  };
  const running = await factOf(launchOf('containerd.service'), live(files, { state: 'MainPID=77' }));
  t.equal(running.path.value[0], '/nix/store/b-runc/bin');
  t.equal(running.unseenPath, undefined);
  t.ok((await factOf(launchOf('containerd.service'), live(files, {}))).unseenPath);
});

t.test('an earlier unit that has had its turn excuses nothing', async (t) => {
  const files = { ...noConfig, ...earlier(`/usr/bin/cp /srv/config.yaml ${CONFIG}`) };
  const statusAfter = async (state) => (await resultOf(kubeletConfig, live(files, { state }))).status;
  t.equal(await statusAfter('SubState=dead'), 'unknown');
  t.equal(await statusAfter('SubState=exited'), 'fail');
});
