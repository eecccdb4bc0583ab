import type { Cause } from './cause.ts';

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
} as const satisfies Record<string, Cause>;
