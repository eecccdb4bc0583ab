import { faults } from '../signature.ts';

const NODE_FOLDERS =
  /(\/var\/lib\/(?:kubelet|containerd|containers|docker|etcd)|\/var\/log\/pods|\/run\/containerd|\/etc\/kubernetes)/;

export const HOST_FAULTS = faults({ layer: 'host', effect: 'kubelet', curedBy: ['settled', 'pods'], recurs: true }, [
  {
    says: ['inotify_add_watch', 'inotify_init', 'inotify watch limit reached', 'fsnotify watcher', 'inotify instance'],
    also: /no space left|too many open files|limit reached/i,
    unless: /systemd\[|tail:|kubectl/,
    cause: 'inotify-exhausted',
  },
  {
    says: ['too many open files'],
    also: /cadvisor|watch|fsnotify|inotify/i,
    unless: /systemd\[/,
    cause: 'inotify-exhausted',
    summary: "root's inotify instances are used up",
  },
  {
    says: ['no space left on device'],
    also: /(?:mkdir|write) \/sys\/fs\/cgroup/,
    effect: 'pods',
    cause: 'cgroups-exhausted',
  },
  {
    says: ['no space left on device', 'disk quota exceeded'],
    also: /kubelet|containerd|crio|dockerd|\/var\/|\.go:\d/i,
    unless: /session key|\/volumes\/kubernetes\.io~(?:csi|nfs)/,
    cause: 'disk-full',
  },
  {
    says: ['read-only file system'],
    also: NODE_FOLDERS,
    unless: /container init|container_linux\.go|to rootfs|flexvolume|volume-subpaths/i,
    cause: 'disk-read-only',
    summary: '%s is on a read-only file system',
  },
  {
    says: ['Remounting filesystem read-only', 'Shutting down filesystem', 'Filesystem has been shut down'],
    // These devices are pods' volumes.
    unless: /\((?:rbd|nbd|drbd|loop)\d/,
    recurs: false,
    cause: 'file-system-damaged',
    summary: 'the kernel took a file system out of use after an error',
  },
  {
    says: ['failed to create new OS thread', 'pthread_create failed', 'fork/exec'],
    also: /(?:kubelet|hyperkube|kubenswrapper|containerd|crio|dockerd)\[\d+\]: .*(?:OS thread|pthread_create|resource temporarily unavailable)/i,
    unless: /probe|ExecSync|container init/i,
    cause: 'pids-exhausted',
  },
  {
    says: ['Failed to find a suitable node IP'],
    failsFrom: { lines: 3 },
    curedBy: ['kubelet'],
    cause: 'node-ip-no-route',
  },
  {
    says: ['.service: Failed with result', '.service: Main process exited, code=exited'],
    also: /\b((?:ovs|nodeip|nmstate)-configuration|wait-for-(?:primary-ip|br-ex-up)|ovs-vswitchd|ovsdb-server)\.service: /,
    unless: /status=0|'signal'/,
    vague: true,
    recurs: false,
    curedBy: ['host-network', 'kubelet'],
    quotes: /ovs|nmstate|node-?ip|primary-ip|br-ex|^(?:podman|bash|sh)$/,
    cause: 'network-unit-failed',
    summary: '%s.service, which sets up the network, failed',
  },
  {
    says: ['node-valid-hostname.service: Failed', 'node-valid-hostname.service: start operation timed out'],
    recurs: false,
    curedBy: ['api'],
    effect: 'cluster',
    cause: 'node-name-localhost',
  },
  {
    says: ['CPU does not support x86-64-v', 'can only be run on AMD64 processors with v'],
    also: /bootkube|release-image|node-image|machine-config|kubelet|containerd|crio|^[^[]*$|^\[/,
    recurs: false,
    cause: 'cpu-too-old',
  },
  {
    says: ['input/output error', 'structure needs cleaning'],
    also: NODE_FOLDERS,
    unless: /\/volumes\/|\/plugins\//,
    cause: 'file-system-damaged',
    summary: 'the file system under %s is damaged',
  },
]);
