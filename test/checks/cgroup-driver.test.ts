import t from 'tap';
import check from '../../checks/cgroup-driver.ts';
import { resultOf } from '../support/inspect.ts';
import {
  afterFix,
  appended,
  CRI,
  containerd1,
  containerd2,
  crio,
  crioDropIn,
  daemonJson,
  docker,
  expectEach,
  KUBELET_CONFIG,
  legacyDefault,
  NO_KUBEADM_DROP_IN,
  NOT_JOINED,
  replaced,
  TOML,
} from '../support/runtimes.ts';

const off = replaced('SystemdCgroup = true', 'SystemdCgroup = false');
const kubeletOnCgroupfs = replaced('cgroupDriver: systemd', 'cgroupDriver: cgroupfs', KUBELET_CONFIG);
const crioOnCgroupfs = crioDropIn('[crio.runtime]', 'cgroup_manager = "cgroupfs"', 'conmon_cgroup = "pod"');

const mendable = {
  'a legacy default_runtime table': [
    containerd1(legacyDefault('io.containerd.runc.v2')),
    /no longer overrides default_runtime_name/,
  ],
  'a false option': [containerd1(off), /SystemdCgroup = false/],
  'a false option in a file with CRLF and a BOM': [
    containerd1({
      [TOML]: `\uFEFFversion = 2\r\n[${CRI}.containerd.runtimes.runc]\r\nruntime_type = "io.containerd.runc.v2"\r\noptions.SystemdCgroup = false\r\n`,
    }),
  ],
  'no config': [{ base: 'core/containerd-without-config-uses-cgroupfs' }, /Create \/etc\/containerd\/config.toml/],
  'no version line': [{ base: 'core/containerd-config-without-version' }, /has no version line/],
  'an import that replaces the table': [{ base: 'core/variant-import-drops-systemdcgroup' }, /replaces this one whole/],
  'the wrong table': [{ base: 'core/systemdcgroup-in-wrong-table' }, /not in the options table/],
  'another default runtime': [{ base: 'core/default-runtime-lacks-systemdcgroup' }, /it is for the runtime runc/],
  'the old id in a version 3 file': [{ base: 'core/variant-old-plugin-name-in-version-3-config' }, /says version = 3/],
  'a misspelt option': [containerd1(replaced('SystemdCgroup', 'systemd_cgroup')), /spelt SystemdCgroup/],
  'a file that is not imported': [
    containerd1({ ...off, '/etc/containerd/conf.d/a.toml': 'SystemdCgroup = true\n' }),
    /no imports line/,
  ],
  'another file given by --config': [
    containerd1({
      '/etc/k8s.toml': 'version = 2\n',
      ...replaced(
        '/usr/bin/containerd',
        '/usr/bin/containerd -c /etc/k8s.toml',
        '/usr/lib/systemd/system/containerd.service',
      ),
    }),
    /gives it \/etc\/k8s.toml instead/,
  ],
  'a versionless file on containerd 2': [
    containerd2({ [TOML]: `[${CRI}.containerd.runtimes.runc.options]\nSystemdCgroup = true\n` }, { kubelet: '1.30.0' }),
    /does not migrate/,
  ],
  'the kubelet on cgroupfs': [containerd1(kubeletOnCgroupfs), /slice:prefix:name/],
  'CRI-O on cgroupfs': [crio(crioOnCgroupfs), /refuses every sandbox/],
  'files that the kubelet does not read': [
    { base: 'core/incident-kubelet-systemd-docker-cgroupfs' },
    /config.yaml:12 says cgroupfs, but the kubelet does not read.*kubelet_cgroup_driver/,
  ],
};
expectEach(t, check, 'fail', mendable);
for (const [title, [spec]] of Object.entries(mendable)) {
  t.test(`the commands mend ${title}`, async (t) => t.equal((await afterFix(check, spec)).status, 'pass'));
}

expectEach(t, check, 'fail', {
  "CRI-O's variable over its files": [
    crio({ '/etc/default/crio': 'CONTAINER_CGROUP_MANAGER=cgroupfs\n' }),
    /\/etc\/default\/crio/,
  ],
  'the gate turned off': [
    containerd2(
      { ...off, [KUBELET_CONFIG]: { append: 'featureGates: { KubeletCgroupDriverFromCRI: false }\n' } },
      { kubelet: '1.32.0' },
    ),
  ],
  'an answer that comes from another runtime': [
    containerd2({
      [TOML]: {
        replace: [["name = 'runc'", "name = 'bare'"]],
        append: `[plugins.'io.containerd.cri.v1.runtime'.containerd.runtimes.bare]\nruntime_type = 'io.containerd.runc.v2'\n`,
      },
    }),
    /other than the default/,
  ],
  'a kubespray node that has not joined': [
    {
      base: 'kubespray-containerd',
      files: {
        ...replaced('systemdCgroup = true', ''),
        '/etc/kubernetes/kubelet.conf': null,
        '/var/lib/kubelet/pki': null,
      },
    },
    /containerd_use_systemd_cgroup: true/,
  ],
  'an unknown containerd that could not settle it': [containerd1(off, { containerd: null })],
});

expectEach(t, check, 'warn', {
  'before kubeadm has run': [containerd1({ ...off, ...NOT_JOINED }), /once this node has joined/],
  'while containerd makes no cgroups': [
    containerd1({ ...kubeletOnCgroupfs, ...replaced('  sandbox_image', '  disable_cgroup = true\n  sandbox_image') }),
    /disable_cgroup/,
  ],
});

expectEach(t, check, 'pass', {
  'a kubelet that asks containerd 2': [containerd2(off), /takes cgroupfs from containerd/],
  'a kubelet that asks CRI-O': [
    crio(kubeletOnCgroupfs, { kubelet: '1.31.0', crio: '1.31.0' }),
    /takes systemd from CRI-O/,
  ],
  'a version 2 file on containerd 2': [containerd1({}, { containerd: '2.0.0' }), /both use systemd/],
  'the old id in a version 3 file on 2.3': [
    { base: 'core/variant-old-plugin-name-in-version-3-config', assume: { containerd: '2.3.0' } },
  ],
  'an import that merges on containerd 2': [
    { base: 'core/variant-import-drops-systemdcgroup', assume: { containerd: '2.1.0' } },
  ],
  'a spare runtime without the option': [
    containerd1(appended(`[${CRI}.containerd.runtimes.gpu]`, 'runtime_type = "io.containerd.runc.v2"')),
  ],
  'no version where none is needed': [containerd1({}, { containerd: null, kubelet: null })],
  "the last of Docker's options": [
    docker(daemonJson({ 'exec-opts': ['native.cgroupdriver=systemd', 'native.cgroupdriver=cgroupfs'] })),
  ],
});

expectEach(t, check, 'skip', {
  'a quoted option': [containerd1(replaced('= true', '= "true"')), /see runtime-config/],
});

expectEach(t, check, 'unknown', {
  'a mismatch that a new containerd would settle': [
    containerd1(off, { kubelet: '1.33.0', containerd: null }),
    /--assume containerd/,
  ],
  'a file that releases read differently': [
    { base: 'core/variant-import-drops-systemdcgroup', assume: { containerd: null } },
    /--assume containerd/,
  ],
});

t.test('an inline table gets advice, and no command that would break the file', async (t) => {
  const text = `version = 2\n[${CRI}.containerd.runtimes]\nrunc = { runtime_type = "io.containerd.runc.v2", options = { SystemdCgroup = false } }\n`;
  const [finding] = (await resultOf(check, containerd1({ [TOML]: text }))).findings;
  t.match(finding, { status: 'fail', evidence: [{ path: KUBELET_CONFIG }, { path: TOML, line: 3 }] });
  t.equal(finding.commands, undefined);
});

t.test('names the cause behind a default', async (t) => {
  const onSystemd = replaced('cgroupfs', 'systemd', '/etc/kubernetes/kubelet-config.yaml');
  expectEach(t, check, 'fail', {
    "kubeadm's lost drop-in": [containerd1(NO_KUBEADM_DROP_IN), /Restore 10-kubeadm.conf/],
    'a drop-in that replaces the command line': [
      'core/kubelet-drop-in-discards-config-file',
      /20-standalone.conf:3 the arguments of \S+kubelet.service:8/,
    ],
    "a misspelt option of Docker's": [
      docker({ ...onSystemd, ...daemonJson({ 'exec-opts': ['native.cgroupdrive=systemd'] }) }),
      /daemon.json:3 asks for systemd, but the option is spelt/,
    ],
    "CRI-O's setting in the wrong table": [
      crio({ ...kubeletOnCgroupfs, ...crioDropIn('[crio]', 'cgroup_manager = "cgroupfs"') }),
      /50-site.conf:2 says cgroupfs, but CRI-O reads only/,
    ],
    'a misnamed daemon.json': [
      docker({ ...onSystemd, '/etc/docker/deamon.json': '{"exec-opts": ["native.cgroupdriver=systemd"]}' }),
      /deamon.json:1 asks for systemd, but dockerd gets/,
    ],
  });
  expectEach(t, check, 'skip', {
    'a legacy default_runtime whose shim is missing': [
      containerd1(legacyDefault('io.containerd.runtime.v1.linux')),
      /see binaries/,
    ],
  });
});
