import t from 'tap';
import cgroupDriver from '../../checks/cgroup-driver.ts';
import check from '../../checks/runtime-config.ts';
import { reportOn, resultOf } from '../support/inspect.ts';
import {
  afterFix,
  appended,
  atTop,
  CRI,
  CRI_RUNTIME,
  containerd1,
  containerd2,
  containerdDropIn,
  crio,
  crioDropIn,
  daemonJson,
  docker,
  expectEach,
  replaced,
  TOML,
} from '../support/runtimes.ts';

const inCri = (line) => replaced('  sandbox_image', `  ${line}\n  sandbox_image`);
const snapshotter = (name) => replaced('  default_runtime_name', `  snapshotter = "${name}"\n  default_runtime_name`);
const mirror = `[${CRI}.registry.mirrors."docker.io"]\nendpoint = ["https://m.test"]`;
const mounted = (point, type) => ({ '/proc/mounts': { append: `data ${point} ${type} rw 0 0\n` } });
const imported = (text) => ({ ...atTop('imports = ["extra.toml"]'), '/etc/containerd/extra.toml': text });

const mendable = {
  "Docker's packaged file": [containerd1({ [TOML]: 'disabled_plugins = ["cri"]\n' }), /disabled_plugins/],
  'a disabled plugin of containerd 2': [containerd2(atTop('disabled_plugins = ["io.containerd.cri.v1.images"]'))],
  systemd_cgroup: [containerd1(inCri('systemd_cgroup = true')), /SystemdCgroup/],
  'no runtime_type': [{ base: 'runtime/containerd-runtime-type-missing' }, /no runtime_type/],
  'a runtime_type that 2.0 dropped': [containerd2(replaced('runc.v2', 'runc.v1')), /dropped/],
  'a BOM on containerd 2': [containerd2(replaced('version', '\uFEFFversion')), /byte order mark/],
};
expectEach(t, check, 'fail', mendable);
for (const [title, [spec]] of Object.entries(mendable)) {
  t.test(`the commands mend ${title}`, async (t) => t.equal((await afterFix(check, spec)).status, 'pass'));
}

expectEach(t, check, 'fail', {
  'a misspelt capability': [
    crio(crioDropIn('[crio.runtime]', 'default_capabilities = ["chown", "NETRAW"]')),
    /Write "NET_RAW"/,
  ],
  'a mount program that is not installed': [
    crio({
      '/etc/containers/storage.conf': {
        append: '[storage.options.overlay]\nmount_program = "/usr/bin/fuse-overlayfs"\n',
      },
    }),
    /Install fuse-overlayfs/,
  ],
  'an empty id among the disabled plugins': [containerd1(atTop('disabled_plugins = [""]')), /Take "" out/],
  'an empty daemon.json before Docker 23': [docker(daemonJson('')), /Write \{\} in/],
  'a table given twice': [containerd1(appended(`[${CRI}]`)), /config.toml:14: a table is defined twice/],
  'a capital True': [containerd1(replaced('= true', '= True')), /lower case/],
  'a quoted option': [containerd1(replaced('= true', '= "true"')), /No pod.*SystemdCgroup is a string/],
  'a number for a string': [containerd1(inCri('stream_server_port = 0')), /stream_server_port is a number/],
  'a quoted version': [containerd1(replaced('version = 2', 'version = "2"')), /version is a string/],
  'version 3 on 1.7.20': [containerd2({}, { containerd: '1.7.20' }), /too new/],
  'version 4 on 2.1': [containerd2(replaced('version = 3', 'version = 4')), /too new/],
  'a short id under version 2': [containerd1(appended('[plugins.cri]')), /invalid plugin URI/],
  'an id without quotes': [containerd1(appended('[plugins.io.containerd.grpc.v1.cri]')), /in quotes/],
  'a missing import': [containerd1(atTop('imports = ["gone.toml"]')), /\/etc\/containerd\/gone.toml/],
  'a newer import on 2.3': [containerd1(imported('version = 3\n'), { containerd: '2.3.0' }), /higher version/],
  'mirrors alone on 2.2.0': [containerd1(appended(mirror), { containerd: '2.2.0' }), /sets by default/],
  'a duration without a unit': [containerd1(inCri('stream_idle_timeout = "60"')), /not a duration/],
  'a missing base spec': [
    containerd1(replaced('  runtime_type', '  base_runtime_spec = "/etc/b.json"\n  runtime_type')),
    /\/etc\/b.json/,
  ],
  "Docker's name for the snapshotter": [containerd1(snapshotter('overlay2')), /"overlayfs"/],
  'zfs on ext4': [containerd1(snapshotter('zfs')), /lies on ext4/],
  'overlayfs on NFS': [containerd1(mounted('/var/lib/containerd', 'nfs4')), /nfs4/],
  'a forbidden overlay module': [
    containerd1({
      ...replaced('nodev\toverlay\n', '', '/proc/filesystems'),
      '/etc/modprobe.d/cis.conf': 'install overlay /bin/false\n',
    }),
    /cis.conf:1/,
  ],
  'a URL for the pause image': [containerd1(replaced('"registry.k8s', '"https://registry.k8s')), /URL scheme/],
  'a kernel too old for containerd 2': [
    containerd2({ '/proc/sys/kernel/osrelease': '3.10.0-1160.el7.x86_64\n' }),
    /4\.11/,
  ],
  'a fault of every release': [containerd1(atTop('root = /data'), { containerd: null }), /cannot parse/],

  'a note among the drop-ins': [crio({ '/etc/crio/crio.conf.d/README': 'Put overrides here.\n' }), /whatever its name/],
  'a wrong type for CRI-O': [crio(crioDropIn('[crio.runtime]', 'pids_limit = "4096"')), /pids_limit is a string/],
  'an unknown manager': [crio(crioDropIn('[crio.runtime]', 'cgroup_manager = "system"')), /"systemd"/],
  'an undefined default runtime': [crio(crioDropIn('[crio.runtime]', 'default_runtime = "crun"')), /runtimes.crun/],
  'a conmon cgroup that is no slice': [crio(crioDropIn('[crio.runtime]', 'conmon_cgroup = "system"')), /systemd slice/],
  'a malformed ulimit': [crio(crioDropIn('[crio.runtime]', 'default_ulimits = ["nofile 1024"]')), /default_ulimits/],
  'a dangling /opt/cni': ['okd/opt-cni-link-dangles', /Remove the link/],
  'btrfs storage on ext4': [crio(replaced('"overlay"', '"btrfs"', '/etc/containers/storage.conf')), /lies on ext4/],

  'a comment in daemon.json': [
    docker(daemonJson('{\n  // quiet\n  "debug": false\n}')),
    /daemon.json:2: JSON has no comments/,
  ],
  'a made-up key': [docker(daemonJson({ 'cgroup-driver': 'systemd' })), /native.cgroupdriver=systemd/],
  'log options in both places': [docker(daemonJson({ 'log-opts': { 'max-file': '3' } })), /--log-opt/],
  'a mirror without a scheme': [docker(daemonJson({ 'registry-mirrors': ['m.test'] })), /https:/],
  'devicemapper on Docker 25': [
    docker(daemonJson({ 'storage-driver': 'devicemapper' }), { docker: '25.0.0' }),
    /overlay2/,
  ],
});

expectEach(t, check, 'warn', {
  'long ids without a version': ['core/containerd-config-without-version', /no version line/],
  'version 3 on 1.6.20': [containerd2({}, { containerd: '1.6.20' }), /only containerd 2/],
  'a misspelt key': [containerd1(inCri('max_concurent_downloads = 3')), /max_concurrent_downloads/],
  'a top-level key at the end': [containerd1(inCri('default_runtime_name = "runc"')), /to stand under .*containerd\]/],
  'sandbox_image in version 3': [
    containerd2(appended(`[${CRI_RUNTIME}]`, 'sandbox_image = "a.test/p:1"')),
    /pinned_images/,
  ],
  'a spare runtime without a type': [
    containerd1(appended(`[${CRI}.containerd.runtimes.gpu.options]`)),
    /runtime class gpu/,
  ],
  'a backup among the drop-ins': [crio({ '/etc/crio/crio.conf.d/10-runtime.conf.bak': '[crio]\n' }), /also reads/],
  'a key under the wrong CRI-O table': [crio(crioDropIn('[crio]', 'cgroup_manager = "cgroupfs"')), /\[crio.runtime\]/],
  "a flag's name as a key": [docker(daemonJson({ 'insecure-registry': ['a.test'] })), /insecure-registries/],
});

expectEach(t, check, 'pass', {
  'a BOM and CRLF on 1.7': [containerd1({ [TOML]: '\uFEFFversion = 2\r\nroot = "/data"\r\n' })],
  'imports that loop': [containerd1(imported('imports = ["config.toml", "extra.toml"]\n')), /1 more file/],
  'a pattern that matches nothing': [containerd1(atTop('imports = ["conf.d/*.toml"]'))],
  'mirrors alone': [containerd1(appended(mirror))],
  'a proxy snapshotter': [
    containerd1({ [TOML]: { ...snapshotter('stargz')[TOML], append: '[proxy_plugins.stargz]\ntype = "snapshot"\n' } }),
  ],
  'zfs on zfs': [
    containerd1({ ...snapshotter('zfs'), ...mounted('/var/lib/containerd/io.containerd.snapshotter.v1.zfs', 'zfs') }),
  ],
  'keys that 2.0 dropped': [
    containerd1(inCri('systemd_cgroup = true\n  disable_cgroup = false'), { containerd: '2.0.0' }),
  ],
  'cgroupfs alone on CRI-O 1.33': [
    { base: 'runtime/crio-cgroupfs-without-conmon-cgroup-pod', assume: { crio: '1.33.0' } },
  ],
  'a brace too many before Docker 23': [docker(daemonJson('{}}'))],
});

expectEach(t, check, 'unknown', {
  'a fault of some releases': [
    containerd1(inCri('systemd_cgroup = true'), { containerd: null }),
    /--assume containerd/,
  ],
  'a config that the unit writes': [
    containerd1({
      '/etc/systemd/system/containerd.service.d/a.conf': `[Service]\nExecStartPre=/bin/cp /etc/a.toml ${TOML}\n`,
    }),
    /is written as containerd.service starts/,
  ],
  'too many imports': [
    containerd1(atTop(`imports = ${JSON.stringify(Array.from({ length: 1001 }, (_, n) => `${n}`))}`)),
    /more than 1000 files/,
  ],
});

t.test('a syntax error does not quote its line', async (t) => {
  const result = await resultOf(check, containerd1(appended('password = hunter2')));
  t.equal(result.status, 'fail');
  t.notMatch(JSON.stringify(result), 'hunter2');
});

t.test('a folder under a read-only /usr is not missed in a copy without programs', async (t) => {
  const spec = (files) => ({ base: 'okd-bootstrap-4.12', files: { '/usr/libexec': null, ...files } });
  t.equal((await resultOf(check, spec({}))).status, 'fail');
  t.not((await resultOf(check, spec({ '/usr/bin': null }))).status, 'fail');
});

expectEach(t, check, 'fail', {
  "CRI-O's meaning of runtime_path": [
    containerd1(replaced('runc.v2"', 'runc.v2"\nruntime_path = "/usr/sbin/runc"')),
    /set BinaryName = /,
  ],
});

t.test('flags', async (t) => {
  const ofContainerd = (flags, assume) =>
    containerd1(containerdDropIn('ExecStart=', `ExecStart=/usr/bin/containerd ${flags}`), assume);
  const ofCrio = (flags, version) =>
    crio({ '/etc/default/crio': `CRIO_CONFIG_OPTIONS="${flags}"\n` }, { crio: version });
  const ofDocker = (flags) =>
    docker(replaced('--iptables=false', flags, '/etc/systemd/system/docker.service.d/docker-options.conf'));
  expectEach(t, check, 'fail', {
    "the kubelet's flag, given to containerd": [
      ofContainerd('--cgroup-driver=systemd'),
      /Remove --cgroup-driver and its value from \S+site.conf:3/,
    ],
    "Docker's flag, given to containerd": [ofContainerd(`--config-file ${TOML}`), /Write --config in place of/],
    'an unknown log level': [ofContainerd('--log-level verbose'), /no --log-level "verbose"/],
    'a flag that CRI-O has dropped': [ofCrio('--registry=docker.io', '1.31.0'), /gone since 1\.31/],
    "the kubelet's flag, given to CRI-O": [ofCrio('--cgroup-driver systemd', '1.27.1'), /Write --cgroup-manager/],
    'a key of daemon.json as a flag': [ofDocker('--registry-mirrors=https://m.test'), /Write --registry-mirror in/],
    "the kubelet's flag, given to Docker": [ofDocker('--cgroup-driver=systemd'), /--exec-opt native.cgroupdriver/],
  });
  expectEach(t, check, 'warn', {
    'an unheard-of flag of a CRI-O that we do not know': [ofCrio('--brand-new', '1.40.0'), /crio --help/],
  });
  expectEach(t, check, 'pass', {
    'one dash, short names and an unset variable': [ofContainerd(`-l WARN -config ${TOML} $MORE`)],
    'an unheard-of flag of a containerd that we do not know': [ofContainerd('--brand-new', { containerd: '2.9.0' })],
    'a flag that this CRI-O still has, and a negative value': [
      ofCrio('--registry=docker.io --pids-limit -1', '1.30.0'),
    ],
    "Docker's own flags": [ofDocker('--registry-mirror=https://m.test --log-level=warn --debug --group docker')],
  });
});

t.test('a repair of the CRI plugin leaves the cgroup driver that the kubelet has', async (t) => {
  const cases = ['containerd-cri-disabled-by-docker-package', 'containerd-default-runtime-not-defined'];
  const oldKey = containerd1({ [TOML]: `version = 2\n[${CRI}]\nsystemd_cgroup = true\n` });
  for (const spec of [...cases.map((name) => ({ base: `runtime/${name}` })), oldKey]) {
    t.match(await afterFix(check, spec, cgroupDriver), { status: 'pass', summary: /both use systemd/ });
  }
  const onCgroupfs = replaced('cgroupDriver: systemd', 'cgroupDriver: cgroupfs', '/var/lib/kubelet/config.yaml');
  t.match(await afterFix(check, { base: `runtime/${cases[0]}`, files: onCgroupfs }, cgroupDriver), {
    summary: /both use cgroupfs/,
  });
});

t.test('the command that adds a version line is given once', async (t) => {
  const { checks } = await reportOn([check, cgroupDriver], 'core/containerd-config-without-version');
  const commands = checks.flatMap(({ findings }) => findings.flatMap((finding) => finding.commands ?? []));
  t.equal(commands.filter((command) => command.includes('version = 2')).length, 1);
});

t.test('lines that end in a lone carriage return do not fail containerd 1.x, which reads them', async (t) => {
  const { status } = await resultOf(check, containerd1({ [TOML]: 'version = 2\rroot = "/data"\r' }));
  t.equal(status, 'unknown');
});

t.test('of many spare runtimes without a type, only the first get a finding', async (t) => {
  const table = (at) => `[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.spare${at}]\n`;
  const append = Array.from({ length: 30 }, (_, at) => table(at)).join('');
  const { findings } = await resultOf(check, containerd1({ [TOML]: { append } }));
  t.equal(findings.filter(({ cause }) => cause === 'runtime-type-missing').length, 20);
});
