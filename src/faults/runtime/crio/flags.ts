import type { Crio } from '../../../facts/runtime/crio/config.ts';
import { crioHas } from '../../../facts/runtime/crio/releases.ts';
import { flagNames } from '../../../facts/runtime/daemon.ts';
import type { Problem } from '../../../model/problem.ts';
import { likelyMeant } from '../../../model/text.ts';
import { within } from '../../../model/version.ts';
import { MOST_REPORTED, unknownFlag } from '../wording.ts';

/** The flags of the newest release that we know. Older ones have fewer. */
const FLAGS = `absent-mount-sources-to-reject add-inheritable-capabilities additional-artifact-stores
  additional-devices address allowed-devices apparmor-profile auto-reload-registries
  big-files-temporary-dir bind-mount-prefix blockio-config-file blockio-reload c cdi-spec-dirs
  cgroup-manager checkpoint-restore-container-level-enabled clean-shutdown-file cni-config-dir
  cni-default-network cni-plugin-dir cni-status-grace-period collection-period config config-dir conmon
  conmon-cgroup conmon-env container-attach-socket-dir container-exits-dir ctr-stop-timeout d
  decryption-keys-path default-capabilities default-env default-mounts-file default-runtime
  default-sysctls default-transport default-ulimits device-ownership-from-security-context
  disable-hostport-mapping drop-infra-ctr enable-criu-support enable-metrics enable-nri enable-pod-events
  enable-profile-unix-socket enable-tracing gid-mappings global-auth-file grpc-max-recv-msg-size
  grpc-max-send-msg-size h help hooks-dir hostnetwork-disable-selinux image-volumes imagestore
  included-pod-metrics infra-ctr-cpuset insecure-registry internal-repair internal-wipe
  irqbalance-config-file irqbalance-config-restore-file l listen log log-dir log-filter log-format
  log-journald log-level log-size-max metrics-cert metrics-collectors metrics-host metrics-key
  metrics-port metrics-socket min-injected-gomaxprocs minimum-mappable-gid minimum-mappable-uid
  namespaced-auth-dir namespaces-dir no-pivot nri-disable-connections nri-enable-default-validator
  nri-listen nri-plugin-config-dir nri-plugin-dir nri-plugin-registration-timeout
  nri-plugin-request-timeout nri-validator-reject-custom-seccomp-adjustment
  nri-validator-reject-namespace-adjustment nri-validator-reject-oci-hook-adjustment
  nri-validator-reject-runtime-default-seccomp-adjustment
  nri-validator-reject-unconfined-seccomp-adjustment nri-validator-required-plugins
  nri-validator-tolerate-missing-plugins-annotation oci-artifact-mount-support pause-command pause-image
  pause-image-auth-file pids-limit pinned-images pinns-path privileged-seccomp-profile profile profile-cpu
  profile-mem profile-port pull-progress-timeout r rdt-config-file read-only registries-conf
  registries-conf-dir root runroot runtimes s seccomp-profile selinux separate-pull-cgroup shared-cpuset
  short-name-mode signature-policy signature-policy-dir stats-collection-period storage-driver storage-opt
  stream-address stream-enable-tls stream-idle-timeout stream-port stream-tls-ca stream-tls-cert
  stream-tls-key timezone tls-cipher-suites tls-min-version tracing-endpoint
  tracing-sampling-rate-per-million tz uid-mappings v version version-file version-file-persist`;

/** The first release without each. */
const REMOVED: ReadonlyMap<string, string> = new Map([
  ['default-mounts', '1.18'],
  ['host-ip', '1.18'],
  ['manage-network-ns-lifecycle', '1.19'],
  ['runtime', '1.19'],
  ['manage-ns-lifecycle', '1.21'],
  ['seccomp-use-default-when-empty', '1.30'],
  ['registry', '1.31'],
]);

export function flagFaults(crio: Crio): Problem[] {
  const given = flagNames(crio.launch);
  const known = given.length > 0 ? FLAGS.split(/\s+/) : [];
  return given
    .filter(({ value }) => !known.includes(value))
    .slice(0, MOST_REPORTED)
    .flatMap((flag) => {
      const since = REMOVED.get(flag.value);
      if (since) {
        if (!crio.version || !within(crio.version, { since })) return [];
        const message = `CRI-O will not start, because --${flag.value} is gone since ${since}, and this is ${crio.version.text}.`;
        return { ...unknownFlag('CRI-O', flag), message };
      }
      const meant = flag.value === 'cgroup-driver' ? 'cgroup-manager' : likelyMeant(flag.value, known);
      const fault = unknownFlag('CRI-O', flag, meant);
      if (crioHas(crio, 'flagsAreKnown')) return fault;
      const summary = `--${flag.value} is not a known flag of CRI-O`;
      return { ...fault, stops: undefined, summary, message: 'CRI-O will not start unless crio --help lists it.' };
    });
}
