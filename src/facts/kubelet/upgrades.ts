import type { Layout } from '../installer/layout.ts';

interface Rewrite {
  layout: Layout;
  paths: RegExp;
  /** For a row that holds for one flag only. */
  flag?: string;
  /** What an upgrade does to the file. */
  fate: string;
}

const KUBEADM_FLAGS = /^\/var\/lib\/kubelet\/kubeadm-flags\.env$/;

/** The first row that matches counts. */
const REWRITES: readonly Rewrite[] = [
  {
    layout: 'kubeadm',
    paths: KUBEADM_FLAGS,
    flag: 'container-runtime',
    fate: 'kubeadm 1.26 takes this flag out when it upgrades the node, and later releases do not',
  },
  {
    layout: 'kubeadm',
    paths: KUBEADM_FLAGS,
    flag: 'pod-infra-container-image',
    fate: 'kubeadm 1.35 takes this flag out when it upgrades the node, so run kubeadm upgrade before the new kubelet starts',
  },
  {
    layout: 'kubeadm',
    paths: KUBEADM_FLAGS,
    fate: 'kubeadm upgrade does not rewrite this file, so change it yourself',
  },
  {
    layout: 'kubeadm',
    paths: /^\/var\/lib\/kubelet\/config\.yaml$/,
    fate: 'kubeadm upgrade rewrites this file anyway, from the kubelet-config ConfigMap and any patches',
  },
  {
    layout: 'kubeadm',
    paths: /^(?:\/usr)?\/lib\/systemd\/system\/kubelet\.service(?:\.d\/10-kubeadm\.conf)?$/,
    fate: 'the new packages rewrite this file anyway',
  },
  {
    layout: 'kubespray',
    paths:
      /^\/etc\/(?:kubernetes\/kubelet(?:\.env|-config\.yaml)|containerd\/config\.toml|systemd\/system\/(?:kubelet|containerd)\.service)$/,
    fate: "kubespray's upgrade playbook rewrites this file anyway, so this only comes back if the inventory sets it",
  },
  {
    layout: 'okd',
    paths: /^\/etc\/(?:kubernetes\/kubelet\.conf|systemd\/system\/kubelet\.service|crio\/crio\.conf\.d\/00-default)$/,
    fate: 'the Machine Config Operator rewrites this file anyway, so this only comes back if one of your KubeletConfigs or MachineConfigs sets it',
  },
];

/** The sentence, with a leading space, that says whether an upgrade mends a file by itself. */
export function upgradeNote(layout: Layout, path: string, flag?: string): string {
  const rewrite = REWRITES.find(
    (row) => row.layout === layout && row.paths.test(path) && (!row.flag || row.flag === flag),
  );
  return ` If this is an upgrade: ${rewrite?.fate ?? 'no known installer rewrites this file, so change it yourself'}.`;
}
