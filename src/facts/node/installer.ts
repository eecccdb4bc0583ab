import type { Layout } from '../installer/layout.ts';

export interface LastingFixes {
  /** Completes "To make that last, set ... in the kubespray inventory." */
  kubespray?: string;
  /** Completes "To make that last, ...". */
  okd?: string;
  kubeadm?: string;
}

/** The files that each installer writes again, and where their content comes from. */
const OWNED_FILES: readonly { layout: keyof LastingFixes; paths: RegExp; otherwise: string }[] = [
  {
    layout: 'kubespray',
    paths:
      /^\/etc\/(?:kubernetes\/kubelet(?:\.env|-config\.yaml)|containerd\/config\.toml|crio\/|systemd\/system\/(?:kubelet|containerd|docker)\.service$|systemd\/system\/docker\.service\.d\/docker-)/,
    otherwise: 'the same',
  },
  {
    layout: 'okd',
    paths:
      /^\/etc\/(?:kubernetes\/kubelet\.conf|crio\/crio\.conf\.d\/0|containers\/|node-sizing|systemd\/system\/kubelet\.service)/,
    otherwise: 'make the same change in the MachineConfig that writes this file',
  },
  {
    layout: 'kubeadm',
    paths: /^\/var\/lib\/kubelet\/config\.yaml$/,
    otherwise:
      'make the same change in the kubelet-config ConfigMap in kube-system, from which kubeadm upgrade rewrites this file',
  },
];

/** The sentence to append to a fix where an installer owns `path`, with a leading space. Empty where none does. */
export function lastingFix(layout: Layout, path: string | undefined, fixes: LastingFixes = {}): string {
  const owner = OWNED_FILES.find((row) => row.layout === layout && row.paths.test(path ?? ''));
  if (!owner) return '';
  const advice = fixes[owner.layout] ?? owner.otherwise;
  return ` To make that last, ${owner.layout === 'kubespray' ? `set ${advice} in the kubespray inventory` : advice}.`;
}
