import t from 'tap';
import binaries from '../../checks/binaries.ts';
import check from '../../checks/containerd-opt-path.ts';
import {
  afterFix,
  appended,
  atTop,
  CRI,
  containerd1,
  containerdDropIn,
  crio,
  crioDropIn,
  daemonJson,
  docker,
  expectEach,
  legacyDefault,
  NOT_JOINED,
  PROGRAM,
  replaced,
} from '../support/runtimes.ts';

const moved = (to, from = '/usr/sbin/runc') => ({ [from]: null, [to]: PROGRAM });
const OPT = 'plugins."io.containerd.internal.v1.opt"';

const mendable = {
  'a BinaryName in the wrong table': [
    containerd1({ ...moved('/data/k/bin/runc'), ...replaced('runc.v2"', 'runc.v2"\nBinaryName = "/data/k/bin/runc"') }),
    /config.toml:11 names that file, but has no effect/,
  ],
  'the shim and runc in one folder': [
    containerd1({
      ...moved('/opt/kube/bin/runc'),
      ...moved('/opt/kube/bin/containerd-shim-runc-v2', '/usr/bin/containerd-shim-runc-v2'),
    }),
    /do this too/,
  ],
  'an opt table that lacks only a version line': [
    containerd1({ ...moved('/opt/kube/bin/runc'), '/etc/containerd/config.toml': `[${OPT}]\npath = "/opt/kube"\n` }),
    /Put version = 2/,
  ],
  'a PATH that counts on $PATH': [
    containerd1(containerdDropIn('Environment=PATH=$PATH:/opt/bin')),
    /does not expand \$PATH/,
  ],
  'a drop-in without its suffix': [
    containerd1({
      ...moved('/opt/bin/runc'),
      '/etc/systemd/system/containerd.service.d/path': '[Service]\nEnvironment=PATH=/opt/bin\n',
    }),
    /does not end in \.conf/,
  ],
  'a custom bin_dir': [
    { base: 'core/incident-runc-in-custom-bin-dir' },
    /kubelet.env:13 and \/etc\/environment:1 has that directory.*containerd_runc_runtime/,
  ],
  'an opt path that ends in bin': [{ base: 'core/variant-opt-path-ends-in-bin' }, /\/srv\/cluster\/bin\/bin/],
  'an old BinaryName': [
    { base: 'core/variant-binaryname-names-old-runc-path' },
    /BinaryName = "\/usr\/local\/bin\/runc"/,
  ],
  'a narrow PATH': [{ base: 'core/variant-containerd-service-path-omits-runc' }, /path.conf:2/],
  'a folder that only the opt path names': [
    containerd1({ ...moved('/data/bin/runc'), ...appended(`[${OPT}]`, 'path = "/data/bin"') }),
    /path = "\/data"/,
  ],
  'a shim elsewhere': [
    containerd1(moved('/opt/bin/containerd-shim-runc-v2', '/usr/bin/containerd-shim-runc-v2')),
    /its shim/,
  ],
  'a disabled opt plugin': [
    containerd1({
      ...moved('/opt/containerd/bin/runc'),
      ...atTop('disabled_plugins = ["io.containerd.internal.v1.opt"]'),
    }),
    /opt plugin is disabled/,
  ],
  'an opt table in a versionless file': [
    containerd1({ ...moved('/opt/bin/runc'), '/etc/containerd/config.toml': `[${OPT}]\npath = "/opt"\n` }),
    /ignores the opt table/,
  ],
  'an opt folder that is in use': [
    containerd1({
      ...moved('/opt/bin/runc'),
      ...moved('/opt/containerd/bin/containerd-shim-runc-v2', '/usr/bin/containerd-shim-runc-v2'),
    }),
    /Link \/usr\/local\/bin\/runc/,
  ],
  'a node that has not joined': [containerd1({ ...moved('/opt/bin/runc'), ...NOT_JOINED })],
};
expectEach(t, check, 'fail', mendable);
for (const [title, [spec]] of Object.entries(mendable)) {
  t.test(`the commands mend ${title}`, async (t) => t.equal((await afterFix(check, spec)).status, 'pass'));
}

const spare = appended(`[${CRI}.containerd.runtimes.kata]`, 'runtime_type = "io.containerd.kata.v2"');
expectEach(t, check, 'warn', {
  "a spare runtime's shim": [
    containerd1({ ...spare, '/opt/kata/bin/containerd-shim-kata-v2': PROGRAM }),
    /runtime class kata/,
  ],
});

expectEach(t, check, 'pass', {
  'the opt directory, which comes before the PATH': [
    containerd1({ '/opt/containerd/bin/runc': PROGRAM }),
    /finds .* and \/opt\/containerd\/bin\/runc containerd searches \/opt\/containerd\/bin:\/usr/,
  ],
  runtime_path: [
    containerd1({
      ...moved('/srv/shim', '/usr/bin/containerd-shim-runc-v2'),
      ...replaced('  runtime_type', '  runtime_path = "/srv/shim"\n  runtime_type'),
    }),
    /\/srv\/shim/,
  ],
  "kubespray's spelling of BinaryName": [
    containerd1({ ...moved('/srv/runc'), ...appended('binaryName = "/srv/runc"') }),
    /\/srv\/runc/,
  ],
});

expectEach(t, check, 'skip', {
  'runc that is nowhere': ['core/runc-not-installed', /see binaries/],
  'another runtime': [crio(), /uses CRI-O/],
});

t.test('binaries takes the rest of what a runtime runs', async (t) => {
  expectEach(t, binaries, 'fail', {
    'runc without an execute bit': [containerd1({ '/usr/sbin/runc': { ...PROGRAM, mode: '0644' } }), /not executable/],
    'no shim': [containerd1({ '/usr/bin/containerd-shim-runc-v2': null }), /containerd-shim-runc-v2/],
    'no pinns': [crio({ '/usr/bin/pinns': null }), /pinns/],
    'a wrong monitor_path': [
      crio(crioDropIn('[crio.runtime.runtimes.runc]', 'monitor_path = "/usr/libexec/crio/conmon"')),
      /libexec/,
    ],
    'a spare runtime of an old CRI-O': [
      { base: 'core/variant-spare-crio-runtime-not-installed', assume: { crio: '1.20.0' } },
      /crun/,
    ],
    "Docker's default runtime": [
      docker(daemonJson({ 'default-runtime': 'gpu', runtimes: { gpu: { path: '/usr/bin/gpu-runc' } } })),
      /gpu-runc/,
    ],
  });
  expectEach(t, binaries, 'warn', { 'a spare runtime': [containerd1(spare), /containerd-shim-kata-v2/] });
  expectEach(t, binaries, 'pass', { 'runc that is only misplaced': ['core/incident-runc-in-custom-bin-dir'] });
  expectEach(t, binaries, 'unknown', {
    'the default of an unknown CRI-O': [
      crio(
        { '/etc/crio/crio.conf.d/10-runtime.conf': null, ...moved('/usr/bin/crun', '/usr/bin/runc') },
        { crio: null },
      ),
      /--assume crio/,
    ],
  });
});

t.test('a missing helper of the runtime', async (t) => {
  const noContainerd = { '/usr/bin/containerd': null };
  expectEach(t, binaries, 'fail', {
    'a misspelt runtime_type': [
      containerd1(replaced('runc.v2', 'run.v2')),
      /Set runtime_type = "io.containerd.runc.v2"/,
    ],
    "another runtime's shim": [
      containerd1(replaced('runc.v2', 'kata.v2')),
      /without it. Install containerd-shim-kata-v2/,
    ],
    'the shim of a legacy default_runtime': [
      containerd1(legacyDefault('io.containerd.runtime.v1.linux')),
      /Set runtime_type = "" in/,
    ],
    "the shim of Docker's containerd": [docker({ '/usr/bin/containerd-shim': null }), /Docker needs containerd-shim,/],
    'the containerd that Docker starts': [docker(noContainerd), /Docker needs containerd/],
  });
  expectEach(t, binaries, 'pass', {
    'Docker beside a containerd that runs': [
      docker({ ...noContainerd, '/run/containerd/containerd.sock': { socket: true } }),
    ],
    'a Docker that names its helpers otherwise': [docker(noContainerd, { docker: '1.13.1' })],
  });
});

expectEach(t, check, 'unknown', {
  'a runc that the unit links into place': [
    containerd1({
      ...moved('/opt/bin/runc'),
      ...containerdDropIn('ExecStartPre=/usr/bin/ln -sf /opt/bin/runc /usr/bin/'),
    }),
    /put in place as containerd.service starts/,
  ],
});
