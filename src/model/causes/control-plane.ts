import type { Cause } from './cause.ts';

/** Those that logs show too keep the check under which `diagnose` reports them, since people filter by it. */
export const CONTROL_PLANE_CAUSES = {
  'static-pod-invalid': {
    check: 'kubelet-health',
    summary: "a static pod's manifest does not parse",
    fix: 'Correct the file that the error names. The kubelet reads it again by itself.',
  },
  'static-pod-twice': {
    check: 'static-pods',
    summary: 'two files define the same static pod',
    fix: 'Move the copy out of the static pod directory.',
  },
  'static-pods-not-read': {
    check: 'static-pods',
    summary: "staticPodPath does not lead to the control plane's manifests",
    fix: 'Set staticPodPath to their directory, and restart the kubelet.',
  },
  'static-pod-missing': {
    check: 'static-pods',
    summary: 'a part of the control plane has no manifest',
    fix: 'Move the manifest back, or write it again (kubeadm init phase control-plane, or etcd local, with the config of this cluster).',
  },
  'static-pod-uses-api-object': {
    check: 'static-pods',
    summary: 'a static pod has a volume that comes from the API server',
    fix: 'Put its files on the host, and mount them with a hostPath volume.',
  },
  'static-pod-file-not-mounted': {
    check: 'static-pods',
    summary: 'a static pod names a file that it does not mount',
    fix: 'Add a hostPath volume and a volumeMount for the file to the manifest.',
  },
  'static-pod-file-missing': {
    check: 'static-pods',
    summary: 'a file that a static pod needs is missing',
    fix: 'Restore the file, or correct its path in the manifest.',
  },
  'control-plane-address-lost': {
    check: 'static-pods',
    summary: 'the control plane is set to an address that this host does not have',
    fix: "Give the host its address back, and make that permanent. To keep a new address instead, change it in the manifests, the kubeconfigs and etcd's member list, and make the certificates of the API server and etcd again.",
  },
  'control-plane-certificate-expired': {
    check: 'control-plane-certificates',
    summary: "the control plane's certificates have expired",
    fix: "If this host's clock is right, renew them (kubeadm certs renew all), and restart the control plane's pods.",
  },
  'control-plane-certificate-expires': {
    check: 'control-plane-certificates',
    summary: "the control plane's certificates expire soon",
    fix: "Renew them (kubeadm certs renew all), and restart the control plane's pods.",
  },
  'control-plane-certificate-unusable': {
    check: 'control-plane-certificates',
    summary: 'a certificate or kubeconfig of the control plane cannot be used',
    fix: 'Restore it from a backup. Unless it is a CA, you can also move it and its key away, and make them again (kubeadm init phase certs, or kubeconfig, with the config of this cluster).',
  },
  'control-plane-image-missing': {
    check: 'control-plane-pods',
    summary: 'an image of the control plane is not on this node',
    fix: 'If its name is right, pull it (crictl pull), which shows any error. With no registry in reach, load it from an archive.',
  },
  'control-plane-pod-crashes': {
    check: 'api-server',
    summary: 'a static pod of the control plane keeps crashing',
    fix: "Read its log (crictl ps -a, then crictl logs). If it is stopped from outside every few minutes, compare the kubelet's and containerd's cgroup drivers.",
  },
  'etcd-certificate-refused': {
    check: 'api-server',
    summary: "the API server and etcd do not trust each other's certificates",
    fix: "Make both pairs again from etcd's CA (kubeadm certs renew apiserver-etcd-client, and etcd-server), and restart both pods.",
  },
  'etcd-full': {
    check: 'api-server',
    summary: "etcd's database has reached its quota",
    fix: 'Compact and defragment it (etcdctl compact, etcdctl defrag), then run etcdctl alarm disarm. Or raise --quota-backend-bytes.',
  },
  'etcd-data-damaged': {
    check: 'api-server',
    summary: "etcd's data is damaged",
    fix: "Keep a copy of etcd's data directory. If other members are healthy, remove this member and add it again. Otherwise restore a snapshot.",
  },
  'etcd-unreachable': {
    check: 'api-server',
    summary: 'the API server cannot reach etcd',
    fix: "Read etcd's log (crictl ps -a, then crictl logs), and compare its address with the API server's --etcd-servers.",
  },
} as const satisfies Record<string, Cause>;
