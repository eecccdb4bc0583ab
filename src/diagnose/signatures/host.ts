import { faults } from '../signature.ts';

const NODE_FOLDERS =
  /(\/var\/lib\/(?:kubelet|containerd|containers|docker|etcd)|\/var\/log\/pods|\/run\/containerd|\/etc\/kubernetes)/;

export const HOST_FAULTS = faults({ layer: 'host', effect: 'kubelet', curedBy: ['settled', 'pods'], recurs: true }, [
  {
    says: ['inotify_add_watch', 'inotify_init', 'inotify watch limit reached', 'fsnotify watcher', 'inotify instance'],
    also: /no space left|too many open files|limit reached/i,
    unless: /systemd\[|tail:|kubectl/,
    check: 'inotify',
    summary: "root's inotify watches or instances are used up",
    fix: 'Raise fs.inotify.max_user_watches to 524288 and fs.inotify.max_user_instances to 8192, with sysctl and in /etc/sysctl.d.',
  },
  {
    says: ['too many open files'],
    also: /cadvisor|watch|fsnotify|inotify/i,
    unless: /systemd\[/,
    check: 'inotify',
    summary: "root's inotify instances are used up",
    fix: 'Raise fs.inotify.max_user_instances to 8192, with sysctl and in /etc/sysctl.d.',
  },
  {
    says: ['no space left on device'],
    also: /(?:mkdir|write) \/sys\/fs\/cgroup/,
    effect: 'pods',
    check: 'cgroups',
    summary: 'the kernel can make no more cgroups',
    fix: 'Reboot to free leaked cgroups. To stop the leak, upgrade the kernel or boot with cgroup.memory=nokmem.',
  },
  {
    says: ['no space left on device', 'disk quota exceeded'],
    also: /kubelet|containerd|crio|dockerd|\/var\/|\.go:\d/i,
    unless: /session key|\/volumes\/kubernetes\.io~(?:csi|nfs)/,
    check: 'disk',
    summary: 'a file system of the node is full',
    fix: 'Free space or inodes on the file system that holds the path in the line (df -h, df -i), or enlarge it.',
  },
  {
    says: ['read-only file system'],
    also: NODE_FOLDERS,
    unless: /container init|container_linux\.go|to rootfs|flexvolume|volume-subpaths/i,
    check: 'disk',
    summary: '%s is on a read-only file system',
    fix: 'Look in dmesg for the disk error that made it so. Repair the file system, and mount it read-write.',
  },
  {
    says: ['Remounting filesystem read-only', 'Shutting down filesystem', 'Filesystem has been shut down'],
    // These devices are pods' volumes.
    unless: /\((?:rbd|nbd|drbd|loop)\d/,
    recurs: false,
    check: 'disk',
    summary: 'the kernel took a file system out of use after an error',
    fix: 'Check the disk, repair the file system (fsck, xfs_repair), and reboot.',
  },
  {
    says: ['failed to create new OS thread', 'pthread_create failed', 'fork/exec'],
    also: /(?:kubelet|hyperkube|kubenswrapper|containerd|crio|dockerd)\[\d+\]: .*(?:OS thread|pthread_create|resource temporarily unavailable)/i,
    unless: /probe|ExecSync|container init/i,
    check: 'host-resources',
    summary: 'the node can start no more processes or threads',
    fix: "Find what leaks them (ps -eLo comm | sort | uniq -c | sort -n), and set podPidsLimit in the kubelet's config. Or raise kernel.pid_max and the unit's TasksMax=.",
  },
  {
    says: ['Failed to find a suitable node IP'],
    failsFrom: { lines: 3 },
    curedBy: ['kubelet'],
    check: 'node-ip',
    summary: 'OKD finds no address for the node, and the kubelet waits for one',
    fix: "Give the host an address in the cluster's machine network, and a default route.",
  },
  {
    says: ['node-valid-hostname.service: Failed', 'node-valid-hostname.service: start operation timed out'],
    recurs: false,
    curedBy: ['api'],
    effect: 'cluster',
    check: 'node-name',
    summary: 'the host is still named localhost',
    fix: 'Give it a name by DHCP, by a reverse DNS record, or in /etc/hostname, and reboot.',
  },
  {
    says: ['CPU does not support x86-64-v', 'can only be run on AMD64 processors with v'],
    also: /bootkube|release-image|node-image|machine-config|kubelet|containerd|crio|^[^[]*$|^\[/,
    recurs: false,
    check: 'host-resources',
    summary: "the CPU lacks instructions that the node's programs are built for",
    fix: "In a virtual machine, pass the host's CPU through (Proxmox and libvirt: host), in place of kvm64 or qemu64.",
  },
  {
    says: ['input/output error', 'structure needs cleaning'],
    also: NODE_FOLDERS,
    unless: /\/volumes\/|\/plugins\//,
    check: 'disk',
    summary: 'the file system under %s is damaged',
    fix: 'Look in dmesg, check the disk, and repair the file system (fsck, xfs_repair).',
  },
]);
