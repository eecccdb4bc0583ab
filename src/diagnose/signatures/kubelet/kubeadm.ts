import { faults } from '../../signature.ts';
import { STOPS } from './shared.ts';

/** kubeadm's own preflight stops `init` or `join` before the kubelet gets its config. */
export const KUBEADM = faults(STOPS, [
  {
    says: ['[ERROR FileContent--proc-sys-net-'],
    cause: 'forwarding-off',
    summary: 'kubeadm stops: forwarding or bridge filtering is off',
  },
  {
    says: ['[ERROR Port-'],
    also: /Port-(\d+)/,
    cause: 'port-in-use',
    summary: 'kubeadm stops: port %s is in use',
  },
  {
    says: ['[ERROR FileExisting-'],
    also: /FileExisting-([\w-]+)/,
    cause: 'tool-missing',
    summary: 'kubeadm stops: %s is not installed',
  },
  {
    says: ['[ERROR Mem]', '[ERROR NumCPU]'],
    cause: 'host-too-small',
    summary: 'kubeadm stops: the host has too little memory or too few CPUs',
  },
  {
    says: ['[ERROR SystemVerification]'],
    also: /cgroup/i,
    cause: 'cgroup-controller-missing',
    summary: 'kubeadm stops: the cgroups do not fit',
  },
  {
    says: ['[ERROR '],
    also: /\[ERROR (CRI|(?:File|Dir)Available|SystemVerification|Kube\w+Version|IsPrivilegedUser|Service-\w+|Hostname)\b/,
    vague: true,
    cause: 'kubeadm-preflight-fails',
    summary: 'kubeadm stops at its check %s',
  },
]);
