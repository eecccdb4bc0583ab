import type { Cause } from './cause.ts';

/** Causes that only `diagnose` finds. */
export const LOG_CAUSES = {
  'ignition-config-invalid': {
    check: 'log',
    summary: 'Ignition rejects its config, or a file that it names',
    fix: 'Run ignition-validate on the config, correct the entry or its hash, and provision the host again.',
  },
  'ignition-fails': {
    check: 'log',
    summary: 'Ignition cannot fetch or apply its config',
    fix: "Check the config's URL from the host's network, and read the lines before this one.",
  },
  'kubeadm-preflight-fails': {
    check: 'log',
    summary: 'kubeadm stops at one of its own checks',
    fix: 'Remove the cause that the error names.',
  },
  'kubeadm-leftovers': {
    check: 'log',
    summary: 'kubeadm finds files of an earlier init or join',
    fix: 'If this node is not at work in a cluster, run kubeadm reset, which deletes them and any etcd data, and try again.',
  },
  'kubeadm-fails': {
    check: 'log',
    summary: 'kubeadm fails',
    fix: "Remove the cause at the end of its error. If it only timed out, give diagnose that node's journal (journalctl -b).",
  },
  'version-skew': {
    check: 'api-server',
    summary: "the node's version does not fit the cluster's",
    fix: "Install the kubelet and kubeadm of the control plane's minor version, or upgrade the control plane first. A kubelet must never be newer than its API server.",
  },
  'join-token-invalid': {
    check: 'credentials',
    summary: 'the cluster does not know the join token',
    fix: 'A token lasts 24 hours by default. Make a new join command on a control plane node: kubeadm token create --print-join-command.',
  },
  'join-ca-hash-wrong': {
    check: 'credentials',
    summary: "the CA hash in the join command is not this cluster's",
    fix: 'Make a new join command on a control plane node: kubeadm token create --print-join-command.',
  },
  'node-name-taken': {
    check: 'node-name',
    summary: 'the cluster already has a ready Node of this name',
    fix: 'Give this host a name of its own (hostnamectl set-hostname, or --node-name). If that Node is this very host, delete it first with kubectl delete node.',
  },
  'node-deleted': {
    check: 'api-server',
    summary: 'the cluster no longer has this Node',
    fix: 'Restart the kubelet, which registers only at its start. If the Node goes again, see whether a cloud controller deletes it.',
  },
  'serving-certificate-pending': {
    check: 'credentials',
    summary: 'the kubelet has no serving certificate, so logs and exec fail',
    fix: 'Approve its kubelet-serving request: kubectl get csr, then kubectl certificate approve NAME. Kubernetes approves none by itself.',
  },
  'runtime-crashes': {
    check: 'runtime-health',
    summary: 'the container runtime crashes',
    fix: 'Install a newer patch release of the runtime, built for this distribution, and look for the panic among its known bugs.',
  },
  'network-unit-failed': {
    check: 'units',
    summary: "a unit that sets up the node's network failed",
    fix: "Read that unit's journal, and correct the NetworkManager profile or the address that its last error is about. Then reboot.",
  },
  'cni-directory-removed': {
    check: 'cni',
    summary: "containerd's CNI directory was removed while it ran",
    fix: 'Restart containerd. It watches the directory that was removed, and does not see files in a new one.',
  },
} as const satisfies Record<string, Cause>;
