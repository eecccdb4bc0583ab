import { each, fields } from '../syntax/schema.ts';

/** The keys of daemon.json. Those that only some releases know have no type. */
export const DAEMON_JSON = fields(
  {
    string: `bip bridge cgroup-parent containerd data-root default-runtime exec-root fixed-cidr fixed-cidr-v6 group
      init-path log-driver log-level metrics-addr pidfile seccomp-profile storage-driver tlscacert tlscert tlskey
      userland-proxy-path userns-remap default-cgroupns-mode default-ipc-mode`,
    strings: `authorization-plugins dns dns-opts dns-search exec-opts hosts insecure-registries labels registry-mirrors
      storage-opts node-generic-resources`,
    boolean: `debug experimental icc init ip-forward ip-masq iptables ip6tables ipv6 live-restore no-new-privileges raw-logs
      selinux-enabled tls tlsverify userland-proxy`,
    integer: 'max-concurrent-downloads max-concurrent-uploads max-download-attempts mtu shutdown-timeout',
    any: `allow-direct-routing allow-nondistributable-artifacts api-cors-header bip6 builder cdi-spec-dirs cluster-advertise
      cluster-store cluster-store-opts containerd-namespace containerd-plugins-namespace containerd-plugin-namespace
      cpu-rt-period cpu-rt-runtime cri-containerd default-address-pools default-gateway default-gateway-v6
      default-network-opts default-shm-size default-ulimits disable-legacy-registry features graph host-gateway-ip
      host-gateway-ips http-proxy https-proxy no-proxy ip ip-forward-no-drop log-format network-control-plane-mtu
      oom-score-adjust proxies rootless swarm-default-advertise-addr firewall-backend deprecated-key-path
      min-api-version network-diagnostic-port bridge-accept-fwmark`,
  },
  { 'log-opts': each('string'), runtimes: each(fields({ string: 'path', any: 'runtimeArgs runtimeType options' })) },
);

/** The key of each flag that is not named as its key is. */
export const FLAG_KEYS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    H: 'hosts',
    host: 'hosts',
    b: 'bridge',
    D: 'debug',
    G: 'group',
    g: 'graph',
    l: 'log-level',
    p: 'pidfile',
    s: 'storage-driver',
    'add-runtime': 'runtimes',
    'authorization-plugin': 'authorization-plugins',
    'default-address-pool': 'default-address-pools',
    'default-ulimit': 'default-ulimits',
    'exec-opt': 'exec-opts',
    'insecure-registry': 'insecure-registries',
    label: 'labels',
    'dns-opt': 'dns-opts',
    feature: 'features',
    'cdi-spec-dir': 'cdi-spec-dirs',
    'default-network-opt': 'default-network-opts',
    'node-generic-resource': 'node-generic-resources',
    'log-opt': 'log-opts',
    'registry-mirror': 'registry-mirrors',
    'storage-opt': 'storage-opts',
  }),
);
