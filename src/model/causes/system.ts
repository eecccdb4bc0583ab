import type { Cause } from './cause.ts';

export const SYSTEM_CAUSES = {
  'cgroup-controller-missing': {
    check: 'cgroups',
    summary: 'a cgroup controller that the node needs is missing',
    fix: 'Enable it on the kernel command line (on a Raspberry Pi: cgroup_enable=cpuset cgroup_enable=memory cgroup_memory=1), and reboot. In a container, delegate it. A kubelet before 1.19 needs cgroup v1.',
  },
  'cgroup-root-unusable': {
    check: 'cgroups',
    summary: 'the kubelet cannot set up its cgroups',
    fix: 'Make the cgroup that cgroupRoot names, or remove that setting. In a container, mount /sys/fs/cgroup read-write, and delegate the cpu, cpuset, memory and pids controllers.',
  },
  'cgroup-v1-refused': {
    check: 'cgroups',
    summary: 'the kubelet refuses cgroup v1',
    fix: "Boot with systemd.unified_cgroup_hierarchy=1, or for now set failCgroupV1: false in the kubelet's config.",
  },
  'cgroup-v2-unsupported': {
    check: 'cgroups',
    summary: 'the host uses cgroup v2, which this kubelet does not know',
    fix: 'Upgrade the kubelet to 1.19 or later, or boot with systemd.unified_cgroup_hierarchy=0.',
  },
  'cgroups-exhausted': {
    check: 'cgroups',
    summary: 'the kernel can make no more cgroups',
    fix: 'Reboot to free leaked cgroups. To stop the leak, upgrade the kernel or boot with cgroup.memory=nokmem.',
  },
  'runtime-cgroups-missing': {
    check: 'cgroups',
    summary: 'the runtime does not find the cgroups that it needs',
    fix: 'Upgrade the runtime to one that knows cgroup v2, or mount the v1 controllers.',
  },
  'systemd-too-old': {
    check: 'cgroups',
    summary: "systemd is too old for the kubelet's systemd cgroup driver",
    fix: 'Update systemd (on CentOS 7: yum update systemd), and reboot.',
  },
  'directory-blocked': {
    check: 'disk',
    summary: 'the kubelet cannot make one of its directories',
    fix: 'See that no file or dead link is in its place, and that the kubelet runs as root and may write there (SELinux, chattr).',
  },
  'disk-full': {
    check: 'disk',
    summary: 'a file system of the node is full',
    fix: 'Free space or inodes on the file system that is full (df -h, df -i), or enlarge it. A live ISO needs more memory.',
  },
  'disk-pressure': {
    check: 'disk',
    summary: 'the node is under disk pressure, and evicts or refuses pods',
    fix: 'Free space or inodes under /var/lib/kubelet and the image store, until more than the evictionHard thresholds is free.',
  },
  'disk-read-only': {
    check: 'disk',
    summary: 'a directory of the node is on a read-only file system',
    fix: 'Look in dmesg for the disk error that made it so. Repair the file system, and mount it read-write.',
  },
  'file-system-damaged': {
    check: 'disk',
    summary: 'a file system of the node is damaged',
    fix: 'Look in dmesg, check the disk, repair the file system (fsck, xfs_repair), and reboot.',
  },
  'kmsg-missing': {
    check: 'disk',
    summary: 'the kubelet cannot open /dev/kmsg',
    fix: 'In a container, pass the device in, or link it to /dev/null at each boot, which costs only the events for out-of-memory kills.',
  },
  'mount-line-unparsable': {
    check: 'disk',
    summary: 'the kubelet cannot parse a line of /proc/mounts',
    fix: "Unmount the file system whose options hold a space (awk 'NF != 6' /proc/mounts). If Docker Desktop mounts it, turn off its WSL integration for this distribution.",
  },
  'root-device-unknown': {
    check: 'disk',
    summary: 'the kubelet cannot find the device of its root directory',
    fix: 'Keep /var/lib/kubelet on ext4 or XFS, or make a btrfs subvolume a mount of its own (mount --bind /var/lib/kubelet /var/lib/kubelet).',
  },
  'firewall-blocks-kubelet': {
    check: 'firewall',
    summary: "the host's firewall has no rule for the kubelet's port",
    fix: 'Open 10250/tcp, and the ports of your pod network. A control plane also needs 6443, 2379 and 2380.',
  },
  'forwarding-off': {
    check: 'forwarding',
    summary: 'forwarding or bridge filtering is off',
    fix: 'Load br_netfilter, and set net.ipv4.ip_forward and net.bridge.bridge-nf-call-iptables to 1, with sysctl and in /etc/sysctl.d.',
  },
  'cpu-too-old': {
    check: 'host-resources',
    summary: "the CPU lacks instructions that the node's programs are built for",
    fix: "In a virtual machine, pass the host's CPU through (Proxmox and libvirt: host), in place of kvm64 or qemu64.",
  },
  'host-too-small': {
    check: 'host-resources',
    summary: 'the host has too little memory or too few CPUs',
    fix: 'Give a control plane node 2 CPUs and 2 GiB of memory.',
  },
  'kubelet-out-of-memory': {
    check: 'host-resources',
    summary: 'the kubelet was killed for lack of memory',
    fix: 'Give the node more memory, or reserve some with systemReserved.',
  },
  'memory-pressure': {
    check: 'host-resources',
    summary: 'the host is short of available memory',
    fix: 'Stop what holds the memory (ps aux --sort=-rss lists it first), or give the machine more.',
  },
  'pids-exhausted': {
    check: 'host-resources',
    summary: 'the node can start no more processes or threads',
    fix: "Find what leaks them (ps -eLo comm | sort | uniq -c | sort -n), and set podPidsLimit in the kubelet's config. Or raise kernel.pid_max and the unit's TasksMax=.",
  },
  'inotify-exhausted': {
    check: 'inotify',
    summary: "root's inotify watches or instances are used up",
    fix: 'Raise fs.inotify.max_user_watches to 524288 and fs.inotify.max_user_instances to 8192, with sysctl and in /etc/sysctl.d.',
  },
  'inotify-limit-low': {
    check: 'inotify',
    summary: "a limit on inotify is below the kernel's default",
    fix: 'Raise it, with sysctl and in /etc/sysctl.d.',
  },
  'kernel-too-old': {
    check: 'kernel',
    summary: 'the kernel is older than Kubernetes asks for',
    fix: 'Install a newer kernel, and reboot.',
  },
  'overlay-module-missing': {
    check: 'kernel',
    summary: 'the running kernel has no overlay module',
    fix: "If the kernel was upgraded since the last boot, reboot. Otherwise install the running kernel's modules.",
  },
  'kernel-defaults-differ': {
    check: 'kernel-defaults',
    summary: 'protectKernelDefaults is on, and kernel settings differ',
    fix: 'Set the values that the kubelet expects, with sysctl and in /etc/sysctl.d. Most often they are vm.overcommit_memory=1, kernel.panic=10 and kernel.panic_on_oops=1.',
  },
  'kernel-defaults-differ-at-boot': {
    check: 'kernel-defaults',
    summary: 'after the next boot, kernel settings will differ from what protectKernelDefaults demands',
    fix: 'Save the values that the kubelet expects in /etc/sysctl.d.',
  },
  'kernel-defaults-read-only': {
    check: 'kernel-defaults',
    summary: 'the kubelet cannot write the kernel settings that it needs',
    fix: 'Set them on the host. In a container, make /proc/sys writable or turn on the gate KubeletInUserNamespace.',
  },
  'kubelet-unhealthy': {
    check: 'kubelet-health',
    summary: 'the kubelet reports itself unhealthy',
    fix: 'See that the runtime answers (crictl ps), then restart the kubelet.',
  },
  'node-ip-ignored': {
    check: 'node-ip',
    summary: '--node-ip holds something that is no address',
    fix: 'Give a plain IP address, with no name, mask or port.',
  },
  'node-ip-invalid': {
    check: 'node-ip',
    summary: 'the kubelet refuses --node-ip',
    fix: 'Give one address of this host, or one IPv4 and one IPv6 address.',
  },
  'node-ip-no-route': {
    check: 'node-ip',
    summary: 'OKD finds no address for the node, and the kubelet waits for one',
    fix: "Give the host an address in the cluster's machine network, and a default route.",
  },
  'node-ip-not-found': {
    check: 'node-ip',
    summary: 'the kubelet finds no valid address for the node',
    fix: 'Set --node-ip to an address that this host has.',
  },
  'node-name-changed': {
    check: 'node-name',
    summary: "the node's name differs from the name in its certificate",
    fix: 'Give the host its earlier name back, or set --hostname-override to it. Or join it again under the new name.',
  },
  'node-name-changes-at-boot': {
    check: 'node-name',
    summary: 'the host name will change at the next boot',
    fix: 'Save the present name with hostnamectl set-hostname, or set --hostname-override to it.',
  },
  'node-name-empty': {
    check: 'node-name',
    summary: 'the host has no name',
    fix: 'Set one with hostnamectl set-hostname.',
  },
  'node-name-invalid': {
    check: 'node-name',
    summary: 'the host name is not a valid node name',
    fix: 'Rename the host with lower-case letters, digits, dashes and dots, or set --hostname-override.',
  },
  'node-name-localhost': {
    check: 'node-name',
    summary: 'the host is still named localhost',
    fix: 'Give it a name by DHCP, by a reverse DNS record, or in /etc/hostname, and reboot.',
  },
  'listen-address-not-local': {
    check: 'ports',
    summary: "the kubelet's address is not one of this host's",
    fix: "Correct address in the kubelet's config, or remove it.",
  },
  'port-in-use': {
    check: 'ports',
    summary: 'another process holds a port that the node needs',
    fix: 'Find it with ss -ltnp, and stop it. Often it is a second kubelet, from k3s, MicroK8s or a snap. If an earlier, failed init or join left it, run kubeadm reset.',
  },
  'port-used-twice': {
    check: 'ports',
    summary: 'port and readOnlyPort are the same',
    fix: "Set readOnlyPort: 0 in the kubelet's config.",
  },
  'name-server-loopback': {
    check: 'resolv-conf',
    summary: 'pods get a loopback name server',
    fix: 'Point resolvConf at a file that lists the upstream name servers, such as /run/systemd/resolve/resolv.conf.',
  },
  'nameserver-line-empty': {
    check: 'resolv-conf',
    summary: 'a nameserver line has no address',
    fix: 'Give that line an address, or remove it.',
  },
  'registry-name-unknown': {
    check: 'resolv-conf',
    summary: "the registry's name does not resolve",
    fix: "Make the host's name servers resolve the registry, or configure a mirror or a proxy.",
  },
  'resolv-conf-empty': {
    check: 'resolv-conf',
    summary: 'the host has no name server',
    fix: 'Give the host a name server, by DHCP or with nameserver= on the kernel command line, and see that /etc/resolv.conf lists it.',
  },
  'resolv-conf-missing': {
    check: 'resolv-conf',
    summary: "the kubelet's resolvConf does not exist",
    fix: "Set resolvConf in the kubelet's config to a file that exists, or start systemd-resolved, which writes /run/systemd/resolve/resolv.conf.",
  },
  'hosts-file-missing': {
    check: 'runtime-health',
    summary: '/etc/hosts is missing, and the runtime copies it into every pod',
    fix: 'Write /etc/hosts again, with at least the line "127.0.0.1 localhost".',
  },
  'too-many-name-servers': {
    check: 'resolv-conf',
    summary: "pods get only 3 of the host's name servers",
    fix: 'Keep at most 3 in the file that resolvConf names.',
  },
  'too-many-search-domains': {
    check: 'resolv-conf',
    summary: "pods get only part of the host's search domains",
    fix: 'Shorten the search line of the file that resolvConf names.',
  },
  'limited-swap-on-cgroup-v1': {
    check: 'swap',
    summary: 'LimitedSwap needs cgroup v2',
    fix: "Set memorySwap.swapBehavior to NoSwap in the kubelet's config, or boot with systemd.unified_cgroup_hierarchy=1.",
  },
  'swap-on': {
    check: 'swap',
    summary: 'swap is on, and the kubelet is set to refuse it',
    fix: "Run swapoff -a and take swap out of /etc/fstab (or turn off zram), or set failSwapOn: false in the kubelet's config.",
  },
  'swap-on-at-boot': {
    check: 'swap',
    summary: 'swap will be on after the next boot',
    fix: "Take swap out of /etc/fstab, or turn off the unit that starts it, or set failSwapOn: false in the kubelet's config.",
  },
} as const satisfies Record<string, Cause>;
