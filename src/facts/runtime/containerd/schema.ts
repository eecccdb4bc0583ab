import { each, fields, type Schema } from '../syntax/schema.ts';

export const SERVER = fields(
  {
    integer: 'version oom_score',
    string: 'root state temp',
    strings: 'disabled_plugins required_plugins imports',
    any: 'plugin_dir proxy_plugins stream_processors',
  },
  {
    plugins: each('any'),
    timeouts: each('string'),
    grpc: fields({
      string: 'address tcp_address tcp_tls_ca tcp_tls_cert tcp_tls_key tcp_tls_common_name',
      integer: 'uid gid max_recv_message_size max_send_message_size',
    }),
    ttrpc: fields({ string: 'address', integer: 'uid gid' }),
    debug: fields({ string: 'address level format', integer: 'uid gid' }),
    metrics: fields({ string: 'address', boolean: 'grpc_histogram' }),
    cgroup: fields({ string: 'path' }),
  },
);

export const OPT = fields({ string: 'path' });

export const NRI = fields({ boolean: 'disable disable_connections', string: 'socket_path plugin_path' });

/** Decoded only when a pod is made. */
export const RUNC_OPTIONS = fields({
  boolean: 'SystemdCgroup NoPivotRoot NoNewKeyring',
  string: 'BinaryName Root ShimCgroup CriuPath CriuImagePath CriuWorkPath',
  integer: 'IoUid IoGid',
});

const handler = fields(
  {
    string: 'runtime_type runtime_path base_runtime_spec cni_conf_dir snapshotter',
    strings: 'pod_annotations container_annotations',
    boolean: 'privileged_without_host_devices privileged_without_host_devices_all_devices_allowed',
    integer: 'cni_max_conf_num',
    any: 'runtime_engine runtime_root sandbox_mode sandboxer io_type cgroup_writable',
  },
  { options: each('any') },
);

const auth = fields({ string: 'username password auth identitytoken' });

function registry(tls: Schema): Schema {
  return fields(
    { string: 'config_path' },
    {
      mirrors: each(fields({ strings: 'endpoint' })),
      configs: each(fields({}, { auth, tls })),
      auths: each(auth),
      headers: each('any'),
    },
  );
}

const cni = { string: 'bin_dir conf_dir conf_template ip_pref', integer: 'max_conf_num', boolean: 'setup_serially' };

const RUNTIME_SWITCHES = `enable_selinux disable_apparmor restrict_oom_score_adj disable_proc_mount
  tolerate_missing_hugetlb_controller disable_hugetlb_controller device_ownership_from_security_context
  ignore_image_defined_volumes netns_mounts_under_state_dir enable_unprivileged_ports enable_unprivileged_icmp enable_cdi`;
const IGNORED_ERRORS = 'ignore_blockio_not_enabled_errors ignore_rdt_not_enabled_errors';
const STREAM_ADDRESS = 'stream_server_address stream_server_port stream_idle_timeout';

/** The one CRI plugin of 1.x. */
export const CRI = fields(
  {
    boolean: `${RUNTIME_SWITCHES} disable_tcp_service enable_tls_streaming systemd_cgroup disable_cgroup image_pull_with_sync_fs`,
    string: `${STREAM_ADDRESS} sandbox_image unset_seccomp_profile image_pull_progress_timeout drain_exec_sync_io_timeout`,
    integer: 'selinux_category_range stats_collect_period max_container_log_line_size max_concurrent_downloads',
    strings: 'cdi_spec_dirs ignore_deprecation_warnings',
    any: 'image_decryption x509_key_pair_streaming',
  },
  {
    containerd: fields(
      {
        string: 'snapshotter default_runtime_name',
        boolean: `no_pivot disable_snapshot_annotations discard_unpacked_layers ${IGNORED_ERRORS}`,
      },
      { runtimes: each(handler), default_runtime: handler, untrusted_workload_runtime: handler },
    ),
    cni: fields(cni),
    registry: registry(fields({ boolean: 'insecure_skip_verify', string: 'ca_file cert_file key_file' })),
  },
);

/** The three that it became in 2.0. */
export const CRI_RUNTIME = fields(
  {
    boolean: RUNTIME_SWITCHES,
    string: 'unset_seccomp_profile drain_exec_sync_io_timeout',
    integer: 'selinux_category_range max_container_log_line_size',
    strings: 'cdi_spec_dirs ignore_deprecation_warnings',
    any: 'stats_collect_period',
  },
  {
    containerd: fields({ string: 'default_runtime_name', boolean: IGNORED_ERRORS }, { runtimes: each(handler) }),
    cni: fields({ ...cni, strings: 'bin_dirs', any: 'use_internal_loopback' }),
  },
);

export const CRI_IMAGES = fields(
  {
    string: 'snapshotter image_pull_progress_timeout',
    boolean: 'disable_snapshot_annotations discard_unpacked_layers image_pull_with_sync_fs use_local_image_pull',
    integer: 'max_concurrent_downloads stats_collect_period concurrent_layer_fetch_buffer',
    any: 'image_decryption runtime_platforms',
  },
  { pinned_images: each('string'), registry: registry(each('any')) },
);

export const CRI_SERVER = fields({
  boolean: 'disable_tcp_service enable_tls_streaming',
  string: STREAM_ADDRESS,
  any: 'x509_key_pair_streaming',
});
