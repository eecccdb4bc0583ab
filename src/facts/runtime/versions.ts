import type { Evidence } from '../../model/evidence.ts';
import { type Version, type VersionRange, within } from '../../model/version.ts';
import { type Attempt, attempt, type Fact, optional } from '../fact.ts';
import { kubeletVersion } from '../kubelet/launch.ts';
import { cgroupLayout } from '../system/cgroups.ts';
import { daemonLaunch, daemonVersion, RUNTIMES, type RuntimeKind } from './daemon.ts';
import { apiVersionFaults } from './docker/api-version.ts';
import { dockerFiles } from './docker/config.ts';
import type { Fault } from './fault.ts';
import { oldRuncFaults } from './runc-version.ts';
import { runtime } from './selection.ts';

interface Mismatch {
  kind: RuntimeKind;
  runtime: VersionRange;
  kubelet?: VersionRange;
  cgroupVersion?: 2;
  stops?: Fault['stops'];
  /** Completes "containerd 1.5.9 ...". */
  problem: string;
  fix: string;
}

const lacksCriV1 = (kind: RuntimeKind, first: string): Mismatch => ({
  kind,
  runtime: { before: first },
  kubelet: { since: '1.26' },
  stops: 'cri',
  problem: 'serves only CRI v1alpha2, and from 1.26 the kubelet speaks only CRI v1',
  fix: `Upgrade ${RUNTIMES[kind].title} to ${first} or later.`,
});

const lacksAlpha = (kind: RuntimeKind, first: string): Mismatch => ({
  kind,
  runtime: { since: first },
  kubelet: { before: '1.23' },
  stops: 'cri',
  problem: 'serves only CRI v1, and before 1.23 the kubelet speaks only CRI v1alpha2',
  fix: `Install a ${RUNTIMES[kind].title} older than ${first}, or upgrade the kubelet to 1.23 or later.`,
});

const lacksCgroupV2 = (kind: RuntimeKind, first: string, stops: Fault['stops']): Mismatch => ({
  kind,
  runtime: { before: first },
  cgroupVersion: 2,
  stops,
  problem: 'does not support cgroup v2, which this host uses',
  fix: `Upgrade ${RUNTIMES[kind].title} to ${first} or later, or boot with systemd.unified_cgroup_hierarchy=0.`,
});

const MISMATCHES: readonly Mismatch[] = [
  lacksCriV1('containerd', '1.6'),
  lacksCriV1('crio', '1.20'),
  lacksCriV1('cri-dockerd', '0.3'),
  lacksAlpha('containerd', '2.0'),
  lacksAlpha('crio', '1.26'),
  lacksCgroupV2('containerd', '1.4', 'pods'),
  lacksCgroupV2('docker', '20.10', 'daemon'),
  {
    kind: 'containerd',
    runtime: { before: '2.0' },
    kubelet: { since: '1.38' },
    problem: 'cannot tell the kubelet its cgroup driver, which Kubernetes plans to require from 1.38',
    fix: 'Upgrade containerd to 2.0 or later.',
  },
];

export interface VersionReview {
  kind: RuntimeKind;
  version: Version;
  kubelet: Attempt<Version>;
  faults: Fault[];
}

export const versionReview: Fact<VersionReview> = async ({ get }) => {
  const { kind } = await get(runtime);
  const [version, kubelet, cgroups] = await Promise.all([
    get(daemonVersion(kind)),
    get(attempt(kubeletVersion)),
    get(optional(cgroupLayout)),
  ]);
  const versions = new Map([[kind, version]]);
  const docker = kind === 'cri-dockerd' ? await get(optional(daemonVersion('docker'))) : undefined;
  if (docker) versions.set('docker', docker);
  const path = (await get(optional(daemonLaunch(kind))))?.program.path;
  const evidence = path ? [{ path }] : [];

  const faults = MISMATCHES.flatMap((row): Fault[] => {
    const own = versions.get(row.kind);
    if (!own || !within(own, row.runtime) || (row.cgroupVersion && row.cgroupVersion !== cgroups?.version)) return [];
    if (row.kubelet && !(kubelet.value && within(kubelet.value, row.kubelet))) return [];
    const [title, partner] = [RUNTIMES[row.kind].title, row.kubelet ? `kubelet ${kubelet.value?.text}` : 'cgroup v2'];
    const consequence = {
      cri: 'The kubelet will exit at start',
      daemon: `${title} will not start`,
      pods: 'No pod will start',
    };
    const message = `${row.stops ? consequence[row.stops] : 'The kubelet may refuse to start'}: ${title} ${own.text} ${row.problem}.`;
    return [
      { stops: row.stops, summary: `${title} ${own.text} does not fit ${partner}`, message, evidence, fix: row.fix },
    ];
  });
  if (faults.length > 0) return { kind, version, kubelet, faults };
  const client =
    kind === 'cri-dockerd'
      ? { name: kind, version }
      : kubelet.value && { name: 'kubelet' as const, version: kubelet.value };
  const daemon = versions.has('docker') ? await get(optional(dockerFiles)) : undefined;
  const others = [
    ...(kind === 'crio' ? crioSkew(version, kubelet.value, evidence) : []),
    ...(daemon && client ? apiVersionFaults(daemon, client) : []),
    ...(cgroups?.version === 2 ? ((await get(optional(oldRuncFaults))) ?? []) : []),
  ];
  return { kind, version, kubelet, faults: others };
};

function crioSkew(crio: Version, kubelet: Version | undefined, evidence: Evidence[]): Fault[] {
  if (!kubelet || kubelet.minor === crio.minor) return [];
  return [
    {
      summary: `CRI-O 1.${crio.minor} is not made for kubelet 1.${kubelet.minor}`,
      message: `Each CRI-O release is supported only with the Kubernetes release of the same number. Here CRI-O is ${crio.text}, and the kubelet ${kubelet.text}.`,
      evidence,
      fix: `Install CRI-O 1.${kubelet.minor}.`,
    },
  ];
}
