import { each, fields } from '../syntax/schema.ts';

const handler = fields({
  string:
    'runtime_path runtime_type runtime_root runtime_config_path monitor_path monitor_cgroup monitor_exec_cgroup container_min_memory',
  strings: 'allowed_annotations monitor_env',
  boolean: 'privileged_without_host_devices no_sync_log inherit_default_runtime',
  any: `platform_runtime_paths runtime_pull_image default_annotations stream_websockets exec_cpu_affinity seccomp_profile
    container_create_timeout`,
});

/** The keys of `[crio]`. Those that only some releases know have no type, as the others ignore them. */
export const CRIO = fields(
  {
    string: 'root runroot storage_driver log_dir version_file version_file_persist clean_shutdown_file',
    strings: 'storage_option',
    any: 'imagestore internal_wipe internal_repair nri stats tracing checkpoint_restore',
  },
  {
    api: fields({
      string: 'listen stream_address stream_port stream_idle_timeout stream_tls_cert stream_tls_key stream_tls_ca',
      boolean: 'stream_enable_tls',
      integer: 'grpc_max_send_msg_size grpc_max_recv_msg_size',
    }),
    runtime: fields(
      {
        string: `default_runtime conmon conmon_cgroup cgroup_manager seccomp_profile apparmor_profile log_level log_filter
          pinns_path namespaces_dir default_mounts_file container_exits_dir container_attach_socket_dir bind_mount_prefix
          uid_mappings gid_mappings decryption_keys_path infra_ctr_cpuset`,
        strings:
          'conmon_env hooks_dir default_capabilities default_env default_sysctls default_ulimits additional_devices',
        boolean: 'no_pivot selinux log_to_journald read_only drop_infra_ctr',
        integer: 'pids_limit log_size_max ctr_stop_timeout',
        any: `allowed_devices cdi_spec_dirs workloads timezone manage_ns_lifecycle default_mounts minimum_mappable_uid
          minimum_mappable_gid absent_mount_sources_to_reject device_ownership_from_security_context`,
      },
      { runtimes: each(handler) },
    ),
    image: fields({
      string:
        'default_transport global_auth_file pause_image pause_image_auth_file pause_command signature_policy image_volumes',
      strings: 'insecure_registries',
      any: 'registries pinned_images signature_policy_dir big_files_temporary_dir short_name_mode',
    }),
    network: fields({ string: 'network_dir cni_default_network plugin_dir', strings: 'plugin_dirs' }),
    metrics: fields({
      boolean: 'enable_metrics',
      integer: 'metrics_port',
      any: 'metrics_host metrics_socket metrics_collectors',
    }),
  },
);

/** The names in capabilities(7), without `CAP_`. */
export const CAPABILITIES =
  `AUDIT_CONTROL AUDIT_READ AUDIT_WRITE BLOCK_SUSPEND BPF CHECKPOINT_RESTORE CHOWN DAC_OVERRIDE
  DAC_READ_SEARCH FOWNER FSETID IPC_LOCK IPC_OWNER KILL LEASE LINUX_IMMUTABLE MAC_ADMIN MAC_OVERRIDE MKNOD NET_ADMIN
  NET_BIND_SERVICE NET_BROADCAST NET_RAW PERFMON SETFCAP SETGID SETPCAP SETUID SYSLOG SYS_ADMIN SYS_BOOT SYS_CHROOT
  SYS_MODULE SYS_NICE SYS_PACCT SYS_PTRACE SYS_RAWIO SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG WAKE_ALARM`.split(/\s+/);

export const ULIMITS =
  'core cpu data fsize locks memlock msgqueue nice nofile nproc rss rtprio rttime sigpending stack'.split(' ');

/** What `allowed_annotations` may hold in one release or another. */
export const ANNOTATIONS = [
  ...`Devices DisableFIPS LinkLogs PodLinuxOverhead PodLinuxResources ShmSize TrySkipVolumeSELinuxLabel UnifiedCgroup
    cgroup2-mount-hierarchy-rw seccompNotifierAction umask userns-mode`
    .split(/\s+/)
    .map((name) => `io.kubernetes.cri-o.${name}`),
  ...`cgroup2-mount-hierarchy-rw cpu-c-states cpu-freq-governor cpu-load-balancing cpu-quota cpu-shared devices disable-fips
    irq-load-balancing link-logs pod-linux-overhead pod-linux-resources seccomp-notifier-action seccomp-profile shm-size
    skip-gomaxprocs try-skip-volume-selinux-label umask unified-cgroup userns-mode`
    .split(/\s+/)
    .map((name) => `${name}.crio.io`),
  'io.containers.trace-syscall',
  'io.kubernetes.cri.rdt-class',
  'seccomp-profile.kubernetes.cri-o.io',
];

/** The storage library wants text even for a switch. */
export const STORAGE_CONF = fields(
  {},
  {
    storage: fields(
      { string: 'driver runroot graphroot' },
      {
        options: fields(
          {
            string: 'mount_program mountopt size skip_mount_home ignore_chown_errors',
            strings: 'additionalimagestores',
          },
          { overlay: fields({ string: 'mount_program mountopt size skip_mount_home ignore_chown_errors force_mask' }) },
        ),
      },
    ),
  },
);
