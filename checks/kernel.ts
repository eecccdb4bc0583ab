import { defineCheck, orElse } from '../src/facts/check.ts';
import { type Fact, type FactContext, optional } from '../src/facts/fact.ts';
import { isInstalled, kernelRelease } from '../src/facts/node/modules.ts';
import { thisNode } from '../src/facts/node/this-node.ts';
import { cgroupLayout } from '../src/facts/system/cgroups.ts';
import { kernelFile } from '../src/facts/system/kernel-files.ts';
import { pass } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';
import { atLeast, parseVersion, type Version } from '../src/model/version.ts';

/** Highest first. RHEL 8 carries what these need in its 4.18. */
const FLOORS: readonly { kernel: string; kubelet?: string; cgroups?: number; reason: string }[] = [
  { kernel: '5.8', cgroups: 2, reason: 'Kubernetes asks for with cgroup v2' },
  { kernel: '4.19', kubelet: '1.32', reason: 'kubeadm asks for from 1.32' },
  { kernel: '3.10', reason: 'Kubernetes asks for' },
];
const BACKPORTS = /^4\.18\..*\.el8/;

const lacksOverlay: Fact<boolean> = ({ host }) =>
  !/\soverlay$/m.test(kernelFile(host, '/proc/filesystems')) && isInstalled(host, 'overlay') === false;

const needs = {
  node: thisNode,
  release: ({ host }: FactContext) => kernelRelease(host),
  cgroups: optional(cgroupLayout),
  lacksOverlay: optional(lacksOverlay),
};

export default defineCheck({
  id: 'kernel',
  title: 'the kernel is new enough for this kubelet, and has overlayfs',
  needs,
  judge: ({ node, release, cgroups, lacksOverlay }) =>
    orElse(
      [...tooOld(release, node.kubelet.version, cgroups?.version), ...(lacksOverlay ? [noOverlay(release)] : [])],
      pass(`Linux ${release}`),
    ),
});

function tooOld(release: string, kubelet: Version | undefined, cgroups: number | undefined): Problem[] {
  const version = parseVersion(release);
  const floor = FLOORS.find(
    (row) => (!row.kubelet || (kubelet && atLeast(kubelet, row.kubelet))) && (!row.cgroups || row.cgroups === cgroups),
  );
  if (!version || !floor || atLeast(version, floor.kernel) || BACKPORTS.test(release)) return [];
  return [
    {
      cause: 'kernel-too-old',
      summary: `the kernel is older than ${floor.kernel}`,
      message: `Linux ${release} is older than the ${floor.kernel} that ${floor.reason}. The kubelet may start, with some figures and features missing.`,
      evidence: [{ path: '/proc/sys/kernel/osrelease', text: release }],
      fix: `Install a kernel of ${floor.kernel} or later, and reboot.`,
    },
  ];
}

function noOverlay(release: string): Problem {
  return {
    cause: 'overlay-module-missing',
    message: `Linux ${release} has no overlay file system, loaded or on disk. Containers cannot start, unless the runtime is set to another snapshotter or storage driver.`,
    evidence: [{ path: '/proc/filesystems' }, { path: `/lib/modules/${release}` }],
  };
}
