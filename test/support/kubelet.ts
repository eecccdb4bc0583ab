// Hosts for the tests of the kubelet's flags and config.
import checkpoints from '../../checks/checkpoints.ts';
import featureGates from '../../checks/feature-gates.ts';
import kubeletConfig from '../../checks/kubelet-config.ts';
import kubeletFlags from '../../checks/kubelet-flags.ts';
import nodeLabels from '../../checks/node-labels.ts';
import reservations from '../../checks/reservations.ts';

export const KUBELET_CHECKS = [kubeletFlags, kubeletConfig, featureGates, nodeLabels, reservations, checkpoints];

export const CONFIG = '/var/lib/kubelet/config.yaml';
export const EXTRA_ARGS = '/etc/default/kubelet';
export const UNIT_DROP_IN = '/etc/systemd/system/kubelet.service.d/20-site.conf';
export const HEADER = 'apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n';

/** A joined kubeadm node with more flags, more config lines and more service settings. A null version is unknown. */
export function node({ version = '1.34.3', args = '', config = '', service = '', files = {}, ...rest }) {
  const changes = {
    [EXTRA_ARGS]: `KUBELET_EXTRA_ARGS=${args}\n`,
    [CONFIG]: { append: `${config}\n` },
    [UNIT_DROP_IN]: `[Service]\n${service}\n`,
  };
  return { base: 'kubeadm-containerd-1.7', assume: { kubelet: version }, files: { ...changes, ...files }, ...rest };
}

export const NOT_JOINED = { base: 'kubelet/installed-but-not-joined', files: { '/var/lib/dpkg': { dir: true } } };
