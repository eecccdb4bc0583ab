import type { Cause } from './cause.ts';

export const RUNTIME_CAUSES = {
  'cgroup-driver-mismatch': {
    check: 'cgroup-driver',
    summary: 'the kubelet and the runtime use different cgroup drivers',
    fix: 'Use systemd for both: cgroupDriver: systemd in the kubelet\'s config, and SystemdCgroup = true in runc\'s options (containerd), cgroup_manager = "systemd" (CRI-O) or native.cgroupdriver=systemd in exec-opts (Docker). Then restart both.',
  },
  'sandboxes-restart': {
    check: 'cgroup-driver',
    summary: 'pods lose their sandboxes and are made again',
    fix: 'After a reboot this is normal. If it goes on, the kubelet probably uses systemd and containerd cgroupfs: set SystemdCgroup = true.',
  },
  'cni-agent-down': {
    check: 'cni',
    summary: "the network plugin's own pod is not running on this node",
    fix: "Read that pod's log; flannel also needs the br_netfilter module. If the plugin was removed, delete its file from /etc/cni/net.d.",
  },
  'cni-bridge-stale': {
    check: 'cni',
    summary: 'the pod bridge keeps an address from an earlier network',
    fix: 'Delete the bridge (ip link delete cni0). The plugin makes it again.',
  },
  'cni-config-hidden': {
    check: 'cni',
    summary: "a stock network hides the cluster's",
    fix: 'Move the CNI config that came with the runtime out of /etc/cni/net.d, and make the pods again.',
  },
  'cni-config-invalid': {
    check: 'cni',
    summary: 'a CNI config does not parse',
    fix: 'Correct or remove the file in /etc/cni/net.d that the error names.',
  },
  'cni-config-missing': {
    check: 'cni',
    summary: 'the node has no pod network',
    fix: "On a new node it comes with the network plugin's pod. Install a network plugin, or read the log of its pod on this node.",
  },
  'cni-config-not-loaded': {
    check: 'cni',
    summary: 'the runtime has not loaded the pod network',
    fix: 'Restart the runtime. If its network is still not ready, correct the file that its error names.',
  },
  'cni-config-unread': {
    check: 'cni',
    summary: 'the pod network lies in a directory that the runtime does not read',
    fix: 'Point the runtime at the directory that the network add-on writes to, and restart it.',
  },
  'cni-directory-unusable': {
    check: 'cni',
    summary: 'the runtime cannot use one of its CNI directories',
    fix: 'Make the directory that the error names, or the target of its link, and restart the runtime.',
  },
  'cni-plugin-fails': {
    check: 'cni',
    summary: 'the CNI plugin cannot give pods a network',
    fix: "Remove the cause that the error names, and read the log of the network plugin's pod.",
  },
  'cni-plugin-missing': {
    check: 'cni',
    summary: 'a CNI plugin is not installed',
    fix: "Install it in the runtime's CNI directory (the standard ones come as containernetworking-plugins), or point the runtime at the directory that has it.",
  },
  'cni-plugin-too-old': {
    check: 'cni',
    summary: 'a CNI plugin is too old for its config',
    fix: 'Upgrade the plugins, or lower cniVersion in /etc/cni/net.d.',
  },
  'pod-addresses-exhausted': {
    check: 'cni',
    summary: "the node's pod addresses are used up",
    fix: 'Remove the leases of pods that are gone from /var/lib/cni/networks, or give the node a larger range.',
  },
  'pod-subnet-overlaps': {
    check: 'cni',
    summary: 'the pod subnet covers the API server',
    fix: 'Give pods a subnet that no node or server lies in, and delete the pod bridge.',
  },
  'oci-runtime-not-on-path': {
    check: 'containerd-opt-path',
    summary: "the OCI runtime is not on the runtime's PATH",
    fix: "Install it in /usr/local/sbin with mode 0755, or give its full path as BinaryName in /etc/containerd/config.toml, or set the opt plugin's path to the directory above its bin. The kubelet's PATH and /etc/environment do not count. Then restart containerd.",
  },
  'shim-not-on-path': {
    check: 'containerd-opt-path',
    summary: 'containerd does not find the shim of its runtime',
    fix: 'Install the shim that the error names beside containerd or on its PATH, or correct runtime_type in /etc/containerd/config.toml.',
  },
  'image-not-found': {
    check: 'registries',
    summary: 'the registry does not hold the image',
    fix: "Check the image's name and mirror it again. Nightly and CI releases are deleted after a few days.",
  },
  'image-policy-rejects': {
    check: 'registries',
    summary: 'the signature policy rejects the image, or is missing',
    fix: 'Correct /etc/containers/policy.json, or mirror the signatures with the images.',
  },
  'image-transfer-breaks': {
    check: 'registries',
    summary: "an image's transfer breaks off",
    fix: 'If it goes on, look at the proxy, the MTU and the registry.',
  },
  'pause-image-bypasses-mirror': {
    check: 'registries',
    summary: "the runtime takes its pause image from the public registry, and not from the site's",
    fix: "Name the site's pause image in the runtime's config, and restart the runtime.",
  },
  'pause-image-pull-fails': {
    check: 'registries',
    summary: 'the pause image cannot be pulled',
    fix: "Make the image reachable, or name one that can be pulled: containerd's sandbox_image, or CRI-O's pause_image.",
  },
  'registries-conf-invalid': {
    check: 'registries',
    summary: 'the registry configuration does not load',
    fix: 'Correct /etc/containers/registries.conf or its drop-in: valid TOML, and no version 1 tables beside version 2 keys. Then restart CRI-O.',
  },
  'registries-conf-unreadable': {
    check: 'registries',
    summary: 'rpm-ostree may not read /etc/containers/registries.conf',
    fix: 'Give /etc/containers/registries.conf mode 0644, as rpm-ostree pulls without root rights.',
  },
  'registry-certificate-wrong-name': {
    check: 'registries',
    summary: "the registry's certificate does not carry its name",
    fix: 'Issue the registry a certificate with its name as a subject alternative name.',
  },
  'registry-config-path-conflict': {
    check: 'registries',
    summary: "containerd's CRI plugin refuses registry mirrors or TLS settings beside config_path",
    fix: 'Move them from /etc/containerd/config.toml to hosts.toml files under config_path, or set config_path = "". Then restart containerd.',
  },
  'registry-file-ignored': {
    check: 'registries',
    summary: "containerd does not read a registry's file",
    fix: "Name it hosts.toml, in a directory below the registry table's config_path.",
  },
  'registry-hosts-invalid': {
    check: 'registries',
    summary: "a registry's hosts.toml does not load",
    fix: 'Correct the file. containerd reads it again for each pull.',
  },
  'registry-not-tls': {
    check: 'registries',
    summary: 'the registry speaks plain HTTP',
    fix: "Serve the registry over TLS, or mark it as insecure in the runtime's registry configuration.",
  },
  'registry-rate-limit': {
    check: 'registries',
    summary: 'the registry limits the rate of pulls',
    fix: 'Wait, log in to the registry, or pull from a mirror.',
  },
  'registry-tls-file-missing': {
    check: 'registries',
    summary: "a registry's certificate or key is missing",
    fix: 'Restore the file, or correct the line that names it.',
  },
  'registry-unreachable': {
    check: 'registries',
    summary: 'the registry cannot be reached',
    fix: 'Open the way to the registry, or configure a proxy or a mirror (install-config.yaml: proxy, imageDigestSources).',
  },
  'registry-untrusted': {
    check: 'registries',
    summary: "the host does not trust the registry's certificate",
    fix: "Add the registry's or the proxy's CA to the host's trust store (install-config.yaml: additionalTrustBundle).",
  },
  'system-image-pull-fails': {
    check: 'registries',
    summary: "an image of the cluster's own cannot be pulled",
    fix: 'Try the same pull with crictl pull, and remove the cause of its error. The kubelet tries again by itself.',
  },
  'workload-image-pull-fails': {
    check: 'registries',
    summary: "a workload's image cannot be pulled",
    fix: "Correct the pod's image or its pull secret. The node itself is not affected.",
  },
  'base-runtime-spec-unreadable': {
    check: 'runtime-config',
    summary: "containerd cannot read a runtime's base_runtime_spec",
    fix: 'Restore that file (ctr oci spec writes one), or remove the key from /etc/containerd/config.toml. Then restart containerd.',
  },
  'conmon-cgroup-invalid': {
    check: 'runtime-config',
    summary: "CRI-O's conmon cgroup does not fit its cgroup manager",
    fix: 'Set conmon_cgroup = "pod" in /etc/crio/crio.conf.d, and restart CRI-O.',
  },
  'containerd-config-version': {
    check: 'runtime-config',
    summary: "containerd's config is of a version that it does not read",
    fix: 'Write /etc/containerd/config.toml and its imports for this containerd: version 2 for 1.x.',
  },
  'containerd-plugin-id-invalid': {
    check: 'runtime-config',
    summary: "containerd refuses a plugin's short name",
    fix: 'From version = 2 on, /etc/containerd/config.toml needs full ids, such as io.containerd.grpc.v1.cri. Correct the name, and do not disable CRI.',
  },
  'cri-not-served': {
    check: 'runtime-config',
    summary: 'the runtime does not serve the CRI version that the kubelet needs',
    fix: 'Take cri out of disabled_plugins in /etc/containerd/config.toml, and restart containerd. If it is not there, see why the plugin failed (ctr plugins ls), or upgrade: a kubelet from 1.26 needs containerd 1.6.',
  },
  'cri-plugin-fails': {
    check: 'runtime-config',
    summary: "containerd's CRI plugin does not load",
    fix: 'Correct what the error names in /etc/containerd/config.toml, and restart containerd.',
  },
  'crio-config-invalid': {
    check: 'runtime-config',
    summary: 'CRI-O refuses its config',
    fix: 'Correct the setting that the error names, in /etc/crio/crio.conf or crio.conf.d, and restart CRI-O.',
  },
  'crio-reads-leftover': {
    check: 'runtime-config',
    summary: 'CRI-O reads a backup among its drop-ins',
    fix: 'Move it out of /etc/crio/crio.conf.d.',
  },
  'default-runtime-undefined': {
    check: 'runtime-config',
    summary: 'the default OCI runtime is not defined',
    fix: 'Define it, and restart the runtime. For containerd, add the runtimes table that default_runtime_name names (usually runc) to /etc/containerd/config.toml, with runtime_type = "io.containerd.runc.v2".',
  },
  'docker-config-invalid': {
    check: 'runtime-config',
    summary: 'Docker refuses its daemon.json',
    fix: 'Correct the JSON or the key that the error names in /etc/docker/daemon.json, and restart Docker.',
  },
  'docker-network-fails': {
    check: 'runtime-config',
    summary: 'Docker cannot set up its network',
    fix: "See that iptables works with this kernel (legacy or nft), and that Docker's bridge range is free. Then restart Docker.",
  },
  'docker-option-twice': {
    check: 'runtime-config',
    summary: 'Docker has one option both as a flag and in daemon.json',
    fix: "Remove it from /etc/docker/daemon.json or from docker.service's command line, and restart Docker.",
  },
  'overlay-unusable': {
    check: 'runtime-config',
    summary: "the runtime's storage driver does not work on this file system",
    fix: "Load the overlay module, and keep the runtime's data on ext4, or XFS with ftype=1, not on another overlay or ZFS.",
  },
  'pause-image-name-invalid': {
    check: 'runtime-config',
    summary: "the pause image's name is not valid",
    fix: 'Write it as HOST/PATH:TAG, and restart the runtime.',
  },
  'runtime-address-foreign': {
    check: 'runtime-config',
    summary: 'the runtime is set to listen on an address that the host lacks',
    fix: "Write an address of this host in the runtime's config, and restart it.",
  },
  'runtime-config-syntax': {
    check: 'runtime-config',
    summary: "the runtime's config does not parse",
    fix: 'Correct the file at the position that the error gives, and restart the runtime. containerd also reads its imports, and CRI-O every file in /etc/crio/crio.conf.d, backups too.',
  },
  'runtime-config-unreadable': {
    check: 'runtime-config',
    summary: 'the runtime cannot read a config file',
    fix: 'Restore the file, or stop naming it.',
  },
  'runtime-exits': {
    check: 'runtime-config',
    summary: 'the container runtime exits at start',
    fix: 'Remove the cause that the error names, and restart the runtime.',
  },
  'runtime-flag-unknown': {
    check: 'runtime-config',
    summary: 'the runtime is given a flag that it does not have',
    fix: "Correct or remove the flag in the runtime's unit, and restart the runtime.",
  },
  'runtime-handler-unknown': {
    check: 'runtime-config',
    summary: 'the runtime has no handler of the name that a pod asks for',
    fix: "Define that handler in the runtime's config, or correct the RuntimeClass.",
  },
  'runtime-setting-ignored': {
    check: 'runtime-config',
    summary: 'the runtime ignores a setting',
    fix: 'Correct its spelling, or move it to the table where it counts.',
  },
  'runtime-setting-invalid': {
    check: 'runtime-config',
    summary: 'a setting of the runtime has a value that it cannot use',
    fix: 'Correct the value, and restart the runtime.',
  },
  'runtime-type-missing': {
    check: 'runtime-config',
    summary: "a runtime in containerd's config has no runtime_type",
    fix: 'Add runtime_type = "io.containerd.runc.v2" to its table in /etc/containerd/config.toml, and restart containerd.',
  },
  'runtime-volume-not-mounted': {
    check: 'runtime-config',
    summary: "the volume for the runtime's data is not mounted",
    fix: "Mount it while the runtime is stopped, and name it in RequiresMountsFor= of the runtime's unit.",
  },
  'snapshotter-unavailable': {
    check: 'runtime-config',
    summary: "containerd's snapshotter is not available",
    fix: 'Correct snapshotter in /etc/containerd/config.toml. For overlayfs, load the overlay module, and keep /var/lib/containerd on ext4, or XFS with ftype=1.',
  },
  'spare-runtime-driver-differs': {
    check: 'runtime-config',
    summary: 'a spare runtime has another cgroup driver than the default one',
    fix: 'Set SystemdCgroup = true in its options table, and restart containerd.',
  },
  'systemd-cgroup-key-refused': {
    check: 'runtime-config',
    summary: "containerd's CRI plugin refuses systemd_cgroup",
    fix: "Remove systemd_cgroup from /etc/containerd/config.toml, set SystemdCgroup = true in runc's options table, and restart containerd.",
  },
  'docker-unreachable': {
    check: 'runtime-endpoint',
    summary: 'the kubelet cannot talk to Docker',
    fix: 'Start Docker, or point the kubelet at the runtime that is installed (--container-runtime=remote and --container-runtime-endpoint).',
  },
  'image-endpoint-unserved': {
    check: 'runtime-endpoint',
    summary: "nothing serves the kubelet's image endpoint",
    fix: 'Remove imageServiceEndpoint, so that the kubelet gets its images from its runtime.',
  },
  'runtime-endpoint-ignored': {
    check: 'runtime-endpoint',
    summary: 'the kubelet uses Docker in spite of its runtime endpoint',
    fix: 'Add --container-runtime=remote beside that flag, or remove the flag.',
  },
  'runtime-endpoint-invalid': {
    check: 'runtime-endpoint',
    summary: 'the kubelet is given no runtime that it can use',
    fix: "Set --container-runtime-endpoint to the runtime's socket, and remove --container-runtime=docker. From 1.24, Docker needs cri-dockerd.",
  },
  'runtime-not-enabled': {
    check: 'runtime-endpoint',
    summary: 'nothing starts the runtime',
    fix: 'Enable and start its unit.',
  },
  'runtime-not-installed': {
    check: 'runtime-endpoint',
    summary: 'no container runtime is installed',
    fix: 'Install containerd or CRI-O, and enable its service.',
  },
  'runtime-unreachable': {
    check: 'runtime-endpoint',
    summary: "the kubelet cannot reach the runtime's socket",
    fix: "Start the runtime, or set the kubelet's containerRuntimeEndpoint to the socket on which it listens.",
  },
  'image-store-damaged': {
    check: 'runtime-health',
    summary: "the runtime's image store is damaged",
    fix: 'Drain the node, remove the images (crictl rmi --all; for CRI-O, crio wipe -f), and restart the runtime.',
  },
  'loopback-down': {
    check: 'runtime-health',
    summary: 'the loopback interface has no 127.0.0.1',
    fix: "Bring lo up with the address 127.0.0.1/8, and restart the daemon. See that the host's network settings do so at boot.",
  },
  'runtime-database-locked': {
    check: 'runtime-health',
    summary: "another process holds containerd's database",
    fix: 'Find the second containerd (pgrep -a containerd), often one that Docker or a snap started, and stop it.',
  },
  'runtime-down': {
    check: 'runtime-health',
    summary: 'the container runtime does not stay up',
    fix: "Read the journal of the runtime's unit (journalctl -u containerd, crio or docker), and remove the cause of its last error.",
  },
  'runtime-hangs': {
    check: 'runtime-health',
    summary: 'the runtime is too slow to list its containers',
    fix: 'Look for a hung container or mount (crictl ps, then crictl inspect each), and restart the runtime.',
  },
  'runtime-metadata-damaged': {
    check: 'runtime-health',
    summary: "the runtime's metadata is damaged",
    fix: 'Stop the kubelet and the runtime, move its data directory (such as /var/lib/containerd) aside, and start both. Images are pulled again.',
  },
  'runtime-starting': {
    check: 'runtime-health',
    summary: 'the runtime is still starting',
    fix: 'Wait. If it goes on, read the journal of its unit.',
  },
  'runtime-stopped': {
    check: 'runtime-health',
    summary: 'the runtime is stopped',
    fix: 'Start its unit, unless the host is still booting.',
  },
  'sandbox-fails': {
    check: 'runtime-health',
    summary: 'the runtime cannot start pods',
    fix: 'Remove the cause at the end of the error.',
  },
  'docker-api-mismatch': {
    check: 'runtime-version',
    summary: 'Docker and its client, the kubelet or cri-dockerd, share no API version',
    fix: 'Upgrade the older one. From Docker 29 on, "min-api-version": "1.24" in /etc/docker/daemon.json also lets old clients in.',
  },
  'oci-runtime-too-old': {
    check: 'runtime-version',
    summary: 'runc or crun is too old for this runtime or host',
    fix: 'Upgrade it, and see that no older copy comes first on the PATH of the runtime.',
  },
  'trial-pod-not-removed': {
    check: 'trial-pod',
    summary: 'the trial pod could not be removed',
    fix: 'Run another trial, or start the kubelet: either removes it.',
  },
  'runtime-lacks-cgroup-v2': {
    check: 'runtime-version',
    summary: 'the runtime is too old for cgroup v2',
    fix: 'Upgrade it, or boot with systemd.unified_cgroup_hierarchy=0.',
  },
  'runtime-version-skew': {
    check: 'runtime-version',
    summary: "the runtime's release is not made for the kubelet's",
    fix: 'Install the release of the runtime that goes with the kubelet.',
  },
} as const satisfies Record<string, Cause>;
