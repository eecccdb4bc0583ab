import { faults } from '../../signature.ts';
import { STOPS } from './shared.ts';

/** kubeadm's own preflight stops `init` or `join` before the kubelet gets its config. */
export const KUBEADM = faults(STOPS, [
  {
    says: ['[ERROR FileContent--proc-sys-net-'],
    check: 'forwarding',
    summary: 'kubeadm stops: forwarding or bridge filtering is off',
    fix: 'Load br_netfilter, and set the value that the line names to 1, with sysctl and in /etc/sysctl.d.',
  },
  {
    says: ['[ERROR Port-'],
    also: /Port-(\d+)/,
    check: 'ports',
    summary: 'kubeadm stops: port %s is in use',
    fix: 'Find its owner with ss -ltnp, and stop it. If an earlier, failed init or join left it, run kubeadm reset.',
  },
  {
    says: ['[ERROR FileExisting-'],
    also: /FileExisting-([\w-]+)/,
    check: 'host-tools',
    summary: 'kubeadm stops: %s is not installed',
    fix: 'Install the package that has %s.',
  },
  {
    says: ['[ERROR Mem]', '[ERROR NumCPU]'],
    check: 'host-resources',
    summary: 'kubeadm stops: the host has too little memory or too few CPUs',
    fix: 'Give a control plane node 2 CPUs and 2 GiB of memory.',
  },
  {
    says: ['[ERROR SystemVerification]'],
    also: /cgroup/i,
    check: 'cgroups',
    summary: 'kubeadm stops: the cgroups do not fit',
    fix: 'Enable the controllers that the line names on the kernel command line, or boot with cgroup v2.',
  },
  {
    says: ['[ERROR '],
    also: /\[ERROR (CRI|(?:File|Dir)Available|SystemVerification|Kube\w+Version|IsPrivilegedUser|Service-\w+|Hostname)\b/,
    vague: true,
    check: 'log',
    summary: 'kubeadm stops at its check %s',
    fix: 'Remove the cause that the line names. kubelet-preflight on the node may name the file.',
  },
]);
