import type { Setting, SettingKey } from '../../model/fix.ts';
import { type Installer, type OwnedFiles, ownFlags, spelt } from './installer.ts';

/** Variables that take the setting's value as it is. */
const VARIABLES: Partial<Record<SettingKey, string>> = {
  'kubelet.cgroupDriver': 'kubelet_cgroup_driver',
  'kubelet.containerRuntimeEndpoint': 'cri_socket',
  'kubelet.failSwapOn': 'kubelet_fail_swap_on',
  'kubelet.featureGates': 'kubelet_feature_gates',
  'kubelet.maxPods': 'kubelet_max_pods',
  'kubelet.protectKernelDefaults': 'kubelet_protect_kernel_defaults',
  'kubelet.resolvConf': 'kube_resolv_conf',
  'flag.cgroup-driver': 'kubelet_cgroup_driver',
  'flag.container-runtime-endpoint': 'cri_socket',
  'flag.fail-swap-on': 'kubelet_fail_swap_on',
  'flag.feature-gates': 'kubelet_feature_gates',
  'flag.resolv-conf': 'kube_resolv_conf',
  'flag.hostname-override': 'kube_override_hostname',
  'flag.node-ip': 'ip',
  'flag.node-labels': 'node_labels',
  'containerd.snapshotter': 'containerd_snapshotter',
  'containerd.SystemdCgroup': 'containerd_use_systemd_cgroup',
  'crio.cgroup_manager': 'crio_cgroup_manager',
  'docker.native.cgroupdriver': 'docker_cgroup_driver',
};

/** Settings that it puts together from other variables. */
const MADE_FROM: Partial<Record<SettingKey, string>> = {
  'containerd.BinaryName': 'the options of containerd_runc_runtime',
  'kubelet.kubeReserved': 'kube_cpu_reserved, kube_memory_reserved and their like',
  'kubelet.systemReserved': 'system_cpu_reserved, system_memory_reserved and their like',
  'containerd.runtime_type': 'the type of containerd_runc_runtime or containerd_additional_runtimes',
  'containerd.runtime_path': 'containerd_bin_dir (the directory of both containerd and its shim)',
  'containerd.sandbox_image': 'pod_infra_image_repo and pod_infra_image_tag',
};

function owned(paths: RegExp, otherwise?: string): OwnedFiles {
  const permanent = (setting: Setting | undefined): string => {
    const variable = setting && VARIABLES[setting.key];
    if (variable)
      return setting.value === undefined ? `change ${variable} accordingly` : `set ${variable}: ${setting.value}`;
    const where = (setting && MADE_FROM[setting.key]) ?? otherwise;
    const change = setting?.value === undefined ? 'make the same change' : `set ${spelt(setting)}`;
    return where ? `${change} through ${where}` : change;
  };
  return {
    paths,
    rewritten: 'at each run of its playbooks',
    permanent: (setting) => `${permanent(setting)} in the kubespray inventory`,
  };
}

export const kubespray: Installer = {
  name: 'kubespray',
  // Arch Linux's packaged unit reads a file of the same name.
  isPresent: ({ mentions }) => mentions('/etc/kubernetes/kubelet.env', '/etc/'),
  recovery: {
    config: "Restore it by running kubespray's cluster.yml for this node.",
    credentials: () =>
      "run kubespray's remove-node.yml and then scale.yml for this node (cluster.yml for a control-plane node)",
  },
  upgrading: {
    by: 'kubespray',
    provided: 'Upgrade with the release of kubespray whose default is the new version.',
    mostMinors: 1,
    prevents: {
      'runtime-version-skew': 'upgrades the runtime with the kubelet',
      'runtime-endpoint-invalid': 'installs cri-dockerd, and points the kubelet at it',
    },
  },
  owns: [
    owned(/^\/etc\/systemd\/system\/kubelet\.service\.d\/http-proxy\.conf$/, 'additional_no_proxy'),
    {
      ...owned(/^\/etc\/kubernetes\/kubelet\.env$/, 'kubelet_custom_flags'),
      atUpgrade: ownFlags(
        'container-runtime',
        'logtostderr',
        'pod-infra-container-image',
        'network-plugin',
        'cni-conf-dir',
        'cni-bin-dir',
      ),
    },
    owned(/^\/etc\/kubernetes\/kubelet-config\.yaml$/, 'kubelet_config_extra_args'),
    owned(/^\/etc\/systemd\/system\/docker\.service\.d\/docker-/, 'docker_options or docker_storage_options'),
    owned(/^\/etc\/(?:containerd\/config\.toml$|crio\/|systemd\/system\/(?:kubelet|containerd|docker)\.service$)/),
  ],
};
