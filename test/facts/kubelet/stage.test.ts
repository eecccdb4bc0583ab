import t from 'tap';
import { identity } from '../../../src/facts/node/identity.ts';
import { factOf } from '../../support/inspect.ts';

const KUBEADM = 'kubeadm-containerd-1.7';
const k3s = { '/etc/systemd/system/k3s-agent.service': '[Service]\nExecStart=/usr/local/bin/k3s agent\n' };
const fresh = { '/var/lib/kubelet': null, '/etc/kubernetes/kubelet.conf': null };

const BOOTSTRAP = { '/etc/kubernetes/bootstrap-kubelet.conf': 'kind: Config\n' };
const kubeadm = (verb, files = {}) => ({
  base: KUBEADM,
  files: { '/proc/9/comm': 'kubeadm\n', '/proc/9/cmdline': `kubeadm\0${verb}\0`, ...files },
  probes: {},
});

const hosts = [
  ['kubeadm', 'not-joined', { base: KUBEADM, files: { ...fresh, ...BOOTSTRAP } }],
  ['kubeadm', 'joining', { base: KUBEADM, files: { '/var/lib/kubelet/pki': null, ...BOOTSTRAP } }],
  ['kubeadm', 'not-joined', kubeadm('init', { '/var/lib/kubelet': null })],
  ['kubeadm', 'not-joined', kubeadm('reset')],
  ['kubeadm', 'joined', kubeadm('join')],
  ['kubeadm', 'joined', kubeadm('upgrade', { '/var/lib/kubelet/config.yaml': null })],
  ['none', 'no-kubelet', { base: 'linux' }],
  [
    'none',
    'no-kubelet',
    { base: 'linux', files: { '/etc/systemd/system/kubelet.service.d/10-kubeadm.conf': '[Service]\n' } },
  ],
  ['k3s', 'unmodelled', { base: 'linux', files: k3s }],
  ['kubeadm', 'joined', { base: KUBEADM, files: k3s }],
  ['kubeadm', 'joined', 'kubelet/kubeconfig-and-bootstrap-missing'],
  ['kubeadm', 'not-joined', 'kubelet/installed-but-not-joined'],
  ['kubespray', 'not-joined', { base: 'kubespray-containerd', files: fresh }],
  ['kubespray', 'standalone', 'core/kubelet-drop-in-discards-config-file'],
  ['okd', 'joining', 'okd/variant-new-worker-before-first-start'],
  ['okd', 'bootstrap', 'okd/incident-hyperkube-missing'],
];
for (const [index, [layout, stage, spec]] of hosts.entries()) {
  t.test(`host ${index} is ${layout}, ${stage}`, async (t) => t.has(await factOf(identity, spec), { layout, stage }));
}

t.test("a pod's shim counts as a running pod, and a plain container's does not", async (t) => {
  const running = async (namespace) => {
    const files = { '/proc/7/comm': 'containerd-shim\n', '/proc/7/cmdline': `shim\0-namespace\0${namespace}\0` };
    return (await factOf(identity, { base: KUBEADM, files, probes: {} })).podsRunning;
  };
  t.equal(await running('k8s.io'), true);
  t.equal(await running('moby'), false);
});
