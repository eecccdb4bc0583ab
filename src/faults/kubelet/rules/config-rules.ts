import { posix } from 'node:path';
import type { KubeletSettings } from '../../../facts/kubelet/settings.ts';
import { isAddress } from '../../../facts/kubelet/syntax/flag-values.ts';
import { isTaint, TAINT_EFFECTS } from '../../../facts/kubelet/syntax/names.ts';
import { CIPHER_SUITES } from '../../../facts/kubelet/tables/choices.ts';
import { certainIn, possibleIn } from '../../../facts/kubelet/tables/releases.ts';
import { parseQuantity } from '../../../facts/syntax/go-values.ts';
import { atLeast, between, isSet, lasts, milliseconds, needsGate, oneOf, onlyForTextLogs, type Rule } from './rule.ts';

const COUNTS = [
  'eventBurst',
  'eventRecordQPS',
  'kubeAPIBurst',
  'kubeAPIQPS',
  'maxOpenFiles',
  'maxPods',
  'podsPerCore',
  'registryBurst',
  'registryPullQPS',
];

function duration(kubelet: KubeletSettings, key: string): number {
  return milliseconds(kubelet.get<string>(key).value);
}

/** With dockershim the kubelet leaves log rotation to Docker. */
function rotatesLogs(kubelet: KubeletSettings): boolean {
  return certainIn({ since: '1.24' }, kubelet.version) || kubelet.flag('container-runtime')?.value === 'remote';
}

const LIMITS: readonly Rule[] = [
  ...COUNTS.map((key) => atLeast(key, 0)),
  atLeast('nodeLeaseDurationSeconds', 1),
  atLeast('nodeStatusMaxImages', -1),
  between('oomScoreAdj', -1000, 1000),
  between('iptablesDropBit', 0, 31),
  between('iptablesMasqueradeBit', 0, 31),
  {
    key: 'iptablesDropBit',
    before: '1.28',
    with: ['iptablesMasqueradeBit'],
    must: 'differ from iptablesMasqueradeBit',
    holds: (bit: number, { get }) => bit !== get('iptablesMasqueradeBit').value || !get('makeIPTablesUtilChains').value,
  },
  lasts('syncFrequency', 'be more than zero', (ms) => ms > 0),
  {
    ...needsGate('cpuCFSQuotaPeriod', 'CustomCPUCFSQuotaPeriod', (text: string) => milliseconds(text) !== 100),
    since: '1.20',
  },
  {
    ...lasts(
      'cpuCFSQuotaPeriod',
      'be from 1us to 1s',
      (ms, { gate }) => !gate('CustomCPUCFSQuotaPeriod')?.value || (ms >= 0.001 && ms <= 1000),
    ),
    before: '1.26',
  },
  {
    ...lasts(
      'cpuCFSQuotaPeriod',
      'be from 1ms to 1s',
      (ms, { gate }) => !gate('CustomCPUCFSQuotaPeriod')?.value || (ms >= 1 && ms <= 1000),
    ),
    since: '1.26',
  },
  {
    key: 'memoryThrottlingFactor',
    since: '1.22',
    must: 'be above 0 and at most 1',
    holds: (factor: number) => factor > 0 && factor <= 1,
  },
  {
    key: 'userNamespaces.idsPerPod',
    since: '1.33',
    must: 'be a positive multiple of 65536, below 2^32',
    holds: (ids: number) => ids > 0 && ids % 65_536 === 0 && ids < 2 ** 32,
  },
];

const SERVING: readonly Rule[] = [
  between('port', 1, 65_535),
  between('healthzPort', 0, 65_535),
  between('readOnlyPort', 0, 65_535),
  {
    key: 'address',
    must: 'be an IP address',
    holds: (text: string, { get }) => isAddress(text) || get('enableServer').value === false,
  },
  oneOf('authorization.mode', ['Webhook', 'AlwaysAllow']),
  oneOf('tlsMinVersion', ['', 'VersionTLS10', 'VersionTLS11', 'VersionTLS12', 'VersionTLS13']),
  {
    key: 'tlsCipherSuites',
    must: 'be a cipher suite that this release knows by its IANA name, such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256',
    holds: (name: string, { version }) => CIPHER_SUITES.has(name) && possibleIn(CIPHER_SUITES.get(name) ?? {}, version),
  },
  needsGate('serverTLSBootstrap', 'RotateKubeletServerCertificate'),
  { ...needsGate('rotateCertificates', 'RotateKubeletClientCertificate'), before: '1.19' },
  { ...needsGate('enableSystemLogQuery', 'NodeLogQuery'), since: '1.27' },
  {
    key: 'enableSystemLogQuery',
    since: '1.27',
    with: ['enableSystemLogHandler'],
    must: 'be false while enableSystemLogHandler is',
    holds: (on: boolean, { get }) => !on || get('enableSystemLogHandler').value === true,
  },
  {
    key: 'showHiddenMetricsForVersion',
    since: '1.18',
    must: "name the release just before the kubelet's own",
    holds: (text: string, { version }) => text === '' || text === `1.${(version?.minor ?? 0) - 1}`,
  },
];

const IMAGES: readonly Rule[] = [
  between('imageGCHighThresholdPercent', 0, 100),
  between('imageGCLowThresholdPercent', 0, 100),
  {
    key: 'imageGCLowThresholdPercent',
    with: ['imageGCHighThresholdPercent'],
    must: 'be less than imageGCHighThresholdPercent',
    fix: 'Set imageGCLowThresholdPercent below imageGCHighThresholdPercent.',
    holds: (low: number, { get }) => low > 100 || low < get<number>('imageGCHighThresholdPercent').value,
  },
  { ...lasts('imageMinimumGCAge', 'not be negative', (ms) => ms >= 0), since: '1.36' },
  { ...needsGate('imageMaximumGCAge', 'ImageMaximumGCAge', (text: string) => milliseconds(text) !== 0), since: '1.29' },
  {
    ...lasts(
      'imageMaximumGCAge',
      'be 0s, or longer than imageMinimumGCAge',
      (ms, kubelet) => ms === 0 || ms > Math.max(0, duration(kubelet, 'imageMinimumGCAge')),
    ),
    since: '1.29',
    with: ['imageMinimumGCAge'],
  },
  { ...atLeast('maxParallelImagePulls', 1), since: '1.27' },
  {
    key: 'maxParallelImagePulls',
    since: '1.27',
    with: ['serializeImagePulls'],
    must: 'be 1 while serializeImagePulls is true',
    fix: 'Set serializeImagePulls: false.',
    alternative: 'Remove maxParallelImagePulls.',
    holds: (pulls: number, { get }) => pulls <= 1 || !get('serializeImagePulls').value,
  },
  { ...needsGate('imagePullCredentialsVerificationPolicy', 'KubeletEnsureSecretPulledImages'), since: '1.33' },
  {
    ...oneOf('imagePullCredentialsVerificationPolicy', [
      '',
      'NeverVerify',
      'NeverVerifyPreloadedImages',
      'NeverVerifyAllowlistedImages',
      'AlwaysVerify',
    ]),
    since: '1.33',
  },
  {
    key: 'preloadedImagesVerificationAllowlist',
    since: '1.33',
    whole: true,
    must: 'be empty unless imagePullCredentialsVerificationPolicy is NeverVerifyAllowlistedImages',
    holds: (list: string[], { get }) =>
      list.length === 0 || get('imagePullCredentialsVerificationPolicy').value === 'NeverVerifyAllowlistedImages',
  },
];

const LOGS: readonly Rule[] = [
  { ...oneOf('logging.format', ['text', 'json']), since: '1.19' },
  { ...between('tracing.samplingRatePerMillion', 0, 1_000_000), since: '1.25' },
  { ...needsGate('tracing.endpoint', 'KubeletTracing'), since: '1.25' },
  {
    key: 'containerLogMaxFiles',
    must: 'be 2 or more',
    holds: (files: number, kubelet) => files > 1 || !rotatesLogs(kubelet),
  },
  {
    key: 'containerLogMaxSize',
    must: 'be a whole quantity such as 10Mi or 10M',
    holds: (size: string, kubelet) => Number.isInteger(parseQuantity(size)) || !rotatesLogs(kubelet),
  },
  {
    key: 'containerLogMaxSize',
    must: 'have no fraction before Ki, Mi or Gi, so write 1536Mi for 1.5Gi',
    holds: (size: string, kubelet) =>
      !(/\.\d+.i$/.test(size) && Number.isInteger(parseQuantity(size))) || !rotatesLogs(kubelet),
  },
  { ...onlyForTextLogs('logging.vmodule'), since: '1.23' },
  { ...atLeast('containerLogMaxWorkers', 1), since: '1.30' },
  { ...lasts('containerLogMonitorInterval', 'be 3s or more', (ms) => ms >= 3000), since: '1.30' },
  {
    key: 'podLogsDir',
    since: '1.30',
    must: 'be an absolute path in ASCII, with no ".", ".." or extra slash',
    holds: (path: string) => posix.resolve('/', path) === path && /^\p{ASCII}*$/u.test(path),
  },
];

const GRACE_PERIODS = ['shutdownGracePeriod', 'shutdownGracePeriodCriticalPods'];

const SHUTDOWN: readonly Rule[] = [
  ...GRACE_PERIODS.flatMap((key) => [
    { ...needsGate(key, 'GracefulNodeShutdown', (text: string) => milliseconds(text) > 0), since: '1.20' },
    {
      ...lasts(
        key,
        'be 0s, or 1s or more',
        (ms, { gate }) => ms === 0 || ms >= 1000 || !gate('GracefulNodeShutdown')?.value,
      ),
      since: '1.20',
    },
  ]),
  {
    ...lasts(
      'shutdownGracePeriodCriticalPods',
      'not be longer than shutdownGracePeriod',
      (ms, kubelet) => ms <= duration(kubelet, 'shutdownGracePeriod') || !kubelet.gate('GracefulNodeShutdown')?.value,
    ),
    since: '1.20',
    with: ['shutdownGracePeriod'],
  },
  { ...needsGate('shutdownGracePeriodByPodPriority', 'GracefulNodeShutdownBasedOnPodPriority'), since: '1.23' },
  {
    key: 'shutdownGracePeriodByPodPriority',
    since: '1.23',
    whole: true,
    with: GRACE_PERIODS,
    must: 'not be set together with shutdownGracePeriod',
    holds: (periods: unknown[], kubelet) =>
      !isSet(periods) || GRACE_PERIODS.every((key) => duration(kubelet, key) <= 0),
  },
];

const NAMESPACED_SYSCTL = /^(?:kernel[./](?:shm|msg|sem\*?$)|fs[./]mqueue[./]|net[./])/;

const NODE: readonly Rule[] = [
  oneOf('hairpinMode', ['promiscuous-bridge', 'hairpin-veth', 'none']),
  {
    key: 'configMapAndSecretChangeDetectionStrategy',
    must: 'be Watch, Cache or Get',
    // 1.30 reads it only with a cluster, and 1.23 always. The release that changed this is not known.
    holds: (name: string, { flag, version }) =>
      ['Watch', 'Cache', 'Get'].includes(name) ||
      (!flag('kubeconfig')?.value && possibleIn({ since: '1.24' }, version)),
  },
  { key: 'systemCgroups', must: 'not be the root cgroup', holds: (cgroup: string) => cgroup !== '/' },
  { ...oneOf('cgroupDriver', ['systemd', 'cgroupfs']), tolerated: 'It takes any other word for cgroupfs.' },
  { key: 'clusterDNS', must: 'be an IP address', holds: isAddress, tolerated: 'It gives pods no such name server.' },
  {
    key: 'systemCgroups',
    with: ['cgroupRoot'],
    must: 'not be set without cgroupRoot',
    fix: 'Set cgroupRoot: /.',
    alternative: 'Remove systemCgroups.',
    holds: (cgroup: string, { get }) => cgroup === '' || isSet(get('cgroupRoot').value),
  },
  {
    key: 'registerWithTaints',
    since: '1.23',
    holds: isTaint,
    must: `have a valid key and value, no timeAdded, and one of the effects ${TAINT_EFFECTS.join(', ')}`,
  },
  {
    key: 'allowedUnsafeSysctls',
    must: 'be one namespaced sysctl or pattern: kernel.shm*, kernel.msg*, kernel.sem, fs.mqueue.* or net.*',
    holds: (name: string, { gate }) =>
      (NAMESPACED_SYSCTL.test(name) && /^[a-z\d_./-]+\*?$/.test(name)) || gate('Sysctls')?.value === false,
  },
  { ...needsGate('memorySwap.swapBehavior', 'NodeSwap'), since: '1.22' },
  { ...oneOf('memorySwap.swapBehavior', ['', 'LimitedSwap', 'UnlimitedSwap']), since: '1.22', before: '1.30' },
  { ...oneOf('memorySwap.swapBehavior', ['', 'LimitedSwap', 'NoSwap']), since: '1.30' },
  { ...needsGate('seccompDefault', 'SeccompDefault'), since: '1.22', before: '1.27' },
  { ...needsGate('crashLoopBackOff.maxContainerRestartPeriod', 'KubeletCrashLoopBackOffMax'), since: '1.32' },
  {
    ...lasts('crashLoopBackOff.maxContainerRestartPeriod', 'be from 1s to 300s', (ms) => ms >= 1000 && ms <= 300_000),
    since: '1.32',
  },
  { ...oneOf('memoryReservationPolicy', ['', 'None', 'TieredReservation']), since: '1.36' },
  {
    ...needsGate('memoryReservationPolicy', 'MemoryQoS', (policy: string) => policy === 'TieredReservation'),
    since: '1.36',
  },
  { ...needsGate('defaultPodSysctls', 'DefaultPodSysctls'), since: '1.37' },
  { key: 'runOnce', since: '1.32', must: 'be false, since that mode is gone', holds: (on: boolean) => !on },
];

export const CONFIG_RULES: readonly Rule[] = [...LIMITS, ...SERVING, ...IMAGES, ...LOGS, ...SHUTDOWN, ...NODE];
