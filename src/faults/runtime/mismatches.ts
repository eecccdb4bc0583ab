import type { Effect } from '../../model/finding.ts';
import type { Mismatch } from './runtime-faults.ts';

export const lacksCriV1 = (first: string): Mismatch => ({
  cause: 'cri-not-served',
  runtime: { before: first },
  kubelet: { since: '1.26' },
  stops: 'kubelet',
  reason: 'serves only CRI v1alpha2, and from 1.26 the kubelet speaks only CRI v1',
  fix: (title) => ({ text: `Upgrade ${title} to ${first} or later.` }),
});

export const lacksAlpha = (first: string): Mismatch => ({
  cause: 'cri-not-served',
  runtime: { since: first },
  kubelet: { before: '1.23' },
  stops: 'kubelet',
  reason: 'serves only CRI v1, and before 1.23 the kubelet speaks only CRI v1alpha2',
  fix: (title) => ({
    text: `Install a ${title} older than ${first}.`,
    alternatives: ['Upgrade the kubelet to 1.23 or later.'],
  }),
});

export const lacksCgroupV2 = (first: string, stops: Effect): Mismatch => ({
  cause: 'runtime-lacks-cgroup-v2',
  runtime: { before: first },
  cgroupVersion: 2,
  stops,
  reason: 'does not support cgroup v2, which this host uses',
  fix: (title) => ({
    text: `Upgrade ${title} to ${first} or later.`,
    alternatives: ['Boot with systemd.unified_cgroup_hierarchy=0.'],
  }),
});
