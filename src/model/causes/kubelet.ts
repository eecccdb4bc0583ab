import type { Cause } from './cause.ts';

export const KUBELET_CAUSES = {
  'checkpoint-corrupt': {
    check: 'checkpoints',
    summary: 'the kubelet cannot load one of its checkpoints',
    fix: 'Drain the node, move that file in /var/lib/kubelet aside, and restart the kubelet.',
  },
  'checkpoint-stale': {
    check: 'checkpoints',
    summary: "a checkpoint of the CPU or memory manager does not fit the kubelet's settings",
    fix: 'Drain the node, move aside /var/lib/kubelet/cpu_manager_state or memory_manager_state, whichever the error names, and restart the kubelet.',
  },
  'feature-gate-locked': {
    check: 'feature-gates',
    summary: 'a feature gate is locked to its other value',
    fix: "Remove the gate from featureGates in the kubelet's config and from --feature-gates.",
  },
  'feature-gate-unknown': {
    check: 'feature-gates',
    summary: 'the kubelet is given a feature gate that it does not know',
    fix: "Remove the gate from featureGates in the kubelet's config and from --feature-gates.",
  },
  'kubelet-config-missing': {
    check: 'kubelet-config',
    summary: "the kubelet's config file is missing",
    fix: 'On a node that has not joined, this is normal until kubeadm init or kubeadm join writes it. On one that has, restore it: make an empty file at that path, then run kubeadm upgrade node phase kubelet-config.',
  },
  'kubelet-config-syntax': {
    check: 'kubelet-config',
    summary: "the kubelet's config does not load",
    fix: 'Correct the file at the place that the error names. It needs valid YAML without tabs, apiVersion and kind, and values of the right type.',
  },
  'kubelet-setting-invalid': {
    check: 'kubelet-config',
    summary: 'the kubelet refuses one of its settings',
    fix: "Correct the setting that the error names, in the kubelet's config or its flags.",
  },
  'cloud-provider-unusable': {
    check: 'kubelet-flags',
    summary: 'the kubelet cannot use its cloud provider',
    fix: 'Set --cloud-provider=external and run the cloud controller manager, or remove the flag.',
  },
  'image-credential-provider-unusable': {
    check: 'kubelet-flags',
    summary: "the kubelet's image credential provider is missing or misconfigured",
    fix: 'Install the plugin and its config where --image-credential-provider-bin-dir and --image-credential-provider-config say.',
  },
  'kubelet-flag-invalid': {
    check: 'kubelet-flags',
    summary: "the kubelet cannot parse a flag's value",
    fix: 'Correct the flag that the error names, in the unit, its drop-ins, /var/lib/kubelet/kubeadm-flags.env or /etc/default/kubelet.',
  },
  'kubelet-flag-unknown': {
    check: 'kubelet-flags',
    summary: 'the kubelet is given a flag that it does not know',
    fix: 'Remove the flag from the unit, its drop-ins, /var/lib/kubelet/kubeadm-flags.env or /etc/default/kubelet, and restart the kubelet. An upgrade may have removed it.',
  },
  'kubelet-stray-argument': {
    check: 'kubelet-flags',
    summary: "the kubelet's command line has a word that is no flag",
    fix: 'Look in the unit, its drop-ins, /var/lib/kubelet/kubeadm-flags.env or /etc/default/kubelet for a value after a space (write --flag=false), a comment after a value, or CRLF line ends.',
  },
  'node-label-forbidden': {
    check: 'node-labels',
    summary: 'the kubelet may not give itself one of its labels',
    fix: 'Remove that label from --node-labels, and set it with kubectl label node.',
  },
  'reservations-invalid': {
    check: 'reservations',
    summary: "the kubelet's reservations do not fit this host",
    fix: 'Correct kubeReserved, systemReserved or reservedSystemCPUs, or make the reserved cgroup. The static CPU policy needs a reserved CPU.',
  },
  'feature-gate-dependency-unmet': {
    check: 'feature-gates',
    summary: 'a feature gate needs another that is off',
    fix: 'Turn the needed gate on, or turn off those that need it.',
  },
  'kubelet-config-key-ignored': {
    check: 'kubelet-config',
    summary: 'the kubelet ignores a key of its config',
    fix: "Correct the key's spelling and indentation, or remove it.",
  },
  'kubelet-config-key-repeated': {
    check: 'kubelet-config',
    summary: "a key of the kubelet's config is set twice",
    fix: 'Merge the two settings into one.',
  },
  'kubelet-drop-in-unread': {
    check: 'kubelet-config',
    summary: 'a drop-in of the kubelet is not read',
    fix: 'Give it a name that ends in .conf, or move it out of the drop-in directory.',
  },
  'kubelet-newer-than-agent': {
    check: 'kubelet-flags',
    summary: "the kubelet is newer than the agent's tables",
    fix: 'Update kubelet-preflight.',
  },
  'lock-file-directory-missing': {
    check: 'kubelet-flags',
    summary: "the directory of the kubelet's lock file is missing",
    fix: 'Make the directory, or correct or remove --lock-file.',
  },
  'subordinate-ids-unusable': {
    check: 'kubelet-config',
    summary: 'the account named kubelet has no usable subordinate ids',
    fix: 'Give that account one range in /etc/subuid and /etc/subgid, with 65536 ids for each pod, and install getsubids. Or remove the account.',
  },
  'node-label-invalid': {
    check: 'node-labels',
    summary: 'a node label is not well formed',
    fix: 'Correct its key or value in --node-labels.',
  },
} as const satisfies Record<string, Cause>;
