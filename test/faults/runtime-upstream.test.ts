// Other shapes of what the cases in upstream/ and installers/ show, and the neighbours of each that must not fail.
import t from 'tap';
import binaries from '../../checks/binaries.ts';
import optPath from '../../checks/containerd-opt-path.ts';
import registries from '../../checks/registries.ts';
import config from '../../checks/runtime-config.ts';
import {
  afterFix,
  appended,
  containerd1,
  containerd2,
  containerdDropIn,
  crio,
  crioDropIn,
  daemonJson,
  docker,
  expectEach,
  PROGRAM,
} from '../support/runtimes.ts';

const OWN = { '/proc/net/fib_trie': '  |-- 192.0.2.11\n     /32 host LOCAL\n' };
const metrics = (address, more) => containerd1({ ...OWN, ...appended('[metrics]', `address = "${address}"`), ...more });
const table = (header, version) => containerd1(appended(`[plugins.${header}]`, 'a = 1'), { containerd: version });
const crioAt = (version, ...lines) => crio(crioDropIn(...lines), { crio: version });
const CRUN = '[crio.runtime.runtimes.spare]';
const NOFAIL = { '/etc/fstab': { append: '/dev/vdb1 /var/lib ext4 nofail 0 2\n' } };

expectEach(t, config, 'fail', {
  'metrics on a lost address': [metrics('198.51.100.7:1338'), /listen on 198.51.100.7/],
  "CRI-O's streams on a lost address": [
    crio({ ...OWN, ...crioDropIn('[crio.api]', 'stream_address = "198.51.100.7"') }),
    /stream_address/,
  ],
  "Docker's metrics on a lost address": [
    docker({ ...OWN, ...daemonJson({ 'metrics-addr': '198.51.100.7:9323' }) }),
    /metrics-addr/,
  ],
  "another vendor's plugin id on 1.7": [table('"com.example.snapshotter.v1.x"', '1.7.24'), /invalid plugin URI/],
  'a plugin id of three parts on 1.6': [table('"io.containerd.x"', '1.6.20'), /invalid plugin URI/],
});

expectEach(t, config, 'pass', {
  'metrics on its own address': [metrics('192.0.2.11:1338')],
  'metrics on every address': [metrics(':1338')],
  'metrics on a floating address': [metrics('198.51.100.7:1338', { '/proc/sys/net/ipv4/ip_nonlocal_bind': '1\n' })],
  "another vendor's plugin id on 1.6": [table('"com.example.snapshotter.v1.x"', '1.6.20')],
  'a transport before the pause image, on an old CRI-O': [
    crioAt('1.28.4', '[crio.image]', 'pause_image = "docker://example.test/pause:3"'),
  ],
  'a sysctl whose value has a space': [
    crioAt('1.34.3', '[crio.runtime]', 'default_sysctls = ["net.ipv4.ping_group_range=0 1"]'),
  ],
  'a bad key of a spare runtime': [
    crioAt('1.34.3', CRUN, 'runtime_path = "/usr/bin/runc"', 'runtime_config_path = "/etc/hosts"'),
  ],
  'a list over two lines in an inline table': [
    crioAt('1.34.3', '[crio.runtime.runtimes]', 'spare = { monitor_env = [', '"A=1"] }'),
  ],
  'an inline table over two lines, from 1.36': [
    crioAt('1.36.0', '[crio.runtime.runtimes]', 'spare = { runtime_type = "oci",', 'runtime_root = "/run/x" }'),
  ],
  'a nofail volume that the unit requires': [
    containerd1({ ...NOFAIL, ...containerdDropIn('[Unit]', 'RequiresMountsFor=/var/lib/containerd') }),
  ],
});

expectEach(t, config, 'warn', { 'a nofail volume above the data': [crio(NOFAIL), /\/var\/lib is not mounted/] });
expectEach(t, config, 'unknown', {
  'a header that lacks a dot': [table('"io.containerd.grpc.v1.cri"cni', '1.6.20'), /some releases let through/],
});

t.test('the commands mend a value that was surely meant otherwise', async (t) => {
  const lines = [
    '[crio.runtime]',
    'default_capabilities = ["CAP_CHOWN", "CAP_KILL"]',
    'default_sysctls = ["kernel.msgmax = 1"]',
  ];
  t.equal((await afterFix(config, crioAt('1.34.3', ...lines))).status, 'pass');
});

const PRELOADED = {
  '/etc/containers/policy.json': '{"default": [{"type": "reject"}]}',
  '/var/lib/containers/storage/overlay-images/images.json': '[{"names":["registry.k8s.io/pause:3.10"]}]',
};
expectEach(t, registries, 'fail', {
  'a rejecting policy that the config names': [
    crio({ ...PRELOADED, ...crioDropIn('[crio.image]', 'signature_policy = "/etc/containers/policy.json"') }),
  ],
  'a rejecting policy, and another pause image': [
    crio({ ...PRELOADED, ...crioDropIn('[crio.image]', 'pause_image = "example.test/pause:1"') }),
  ],
});

const WRAPPER = '/usr/local/bin/gpu-runtime';
const script = (body) => ({ [WRAPPER]: { mode: '0755', text: `#!/bin/sh\n${body}\n` } });
const MOVED = { '/usr/sbin/runc': null, '/opt/tools/bin/runc': PROGRAM };
const behind = (body) => containerd1({ ...MOVED, ...script(body), ...appended(`BinaryName = "${WRAPPER}"`) });
const NVIDIA = { '/usr/bin/nvidia-container-runtime': PROGRAM };
const nvidia = (more) =>
  containerd2({ ...MOVED, ...NVIDIA, ...appended('BinaryName = "nvidia-container-runtime"'), ...more });

expectEach(t, optPath, 'pass', {
  'a script that extends the PATH': [behind('PATH=/opt/tools/bin:$PATH\nexec runc "$@"')],
  'a script that may take another way': [
    behind('[ "$1" = features ] && exec runc "$@"\nexec /opt/tools/bin/runc "$@"'),
  ],
  "NVIDIA's runtime, with crun to fall back on": [nvidia({ '/usr/bin/crun': PROGRAM })],
});

expectEach(t, binaries, 'fail', {
  'a script that names a runc that is gone': [behind('exec /usr/sbin/runc "$@"'), /\/usr\/sbin\/runc/],
  "a script as CRI-O's runtime": [
    crio({
      ...script('exec /opt/gone/runc "$@"'),
      ...crioDropIn(
        '[crio.runtime]',
        'default_runtime = "gpu"',
        '[crio.runtime.runtimes.gpu]',
        `runtime_path = "${WRAPPER}"`,
      ),
    }),
    /\/opt\/gone\/runc/,
  ],
  "NVIDIA's runtime under Docker": [
    docker({
      ...NVIDIA,
      '/etc/nvidia-container-runtime/config.toml': '[nvidia-container-runtime]\nruntimes = ["/opt/gone/runc"]\n',
      ...daemonJson({ 'default-runtime': 'nvidia', runtimes: { nvidia: { path: 'nvidia-container-runtime' } } }),
    }),
    /\/opt\/gone\/runc/,
  ],
});

t.test("the commands put runc within a wrapper's reach", async (t) => {
  for (const host of [nvidia(), behind('exec runc "$@"')]) t.equal((await afterFix(optPath, host)).status, 'pass');
});
