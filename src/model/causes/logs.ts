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
  'kubeadm-fails': {
    check: 'log',
    summary: 'kubeadm fails',
    fix: "Remove the cause at the end of its error. If it only timed out, give diagnose that node's journal (journalctl -b).",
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
