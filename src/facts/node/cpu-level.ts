import type { Digest } from '../../host/host.ts';
import { cpuFlags } from '../../host/probes/cpu-flags.ts';
import { atLeast } from '../../model/version.ts';
import type { Fact } from '../fact.ts';
import { readOsRelease } from '../system/os-release.ts';
import { thisNode } from './this-node.ts';

export interface CpuShortfall {
  /** The 2 of x86-64-v2. */
  level: 2 | 3;
  /** The name of the system or distribution that is built for it. */
  neededBy: string;
  missing: string[];
}

/** The levels of the x86-64 psABI, in the kernel's names. */
const V2 = ['cx16', 'lahf_lm', 'popcnt', 'pni', 'ssse3', 'sse4_1', 'sse4_2'];
const FLAGS = { 2: V2, 3: [...V2, 'avx', 'avx2', 'bmi1', 'bmi2', 'f16c', 'fma', 'abm', 'movbe', 'xsave'] };

const capturedFlags: Digest<undefined, string> = {
  id: 'cpu-flags',
  compute: (files) => /^flags\s*:(.*)/m.exec(files.read('/proc/cpuinfo').text ?? '')?.[1] ?? '',
};

export const cpuShortfall: Fact<CpuShortfall | undefined> = async ({ host, get }) => {
  const { layout, version } = (await get(thisNode)).kubelet;
  const { ID, NAME, PLATFORM_ID } = readOsRelease(host);
  const release = /^platform:el(9|10)$/.exec(PLATFORM_ID ?? '')?.[1];
  // glibc refuses a lesser CPU, so a system that runs has proved its level. OKD moved to el9 with 4.13.
  if (release ? host.live : layout !== 'okd' || (version && !atLeast(version, '1.26'))) return undefined;
  // AlmaLinux 10 has a build for v2.
  const level = release === '10' && ID !== 'almalinux' ? 3 : 2;
  const flags = (host.live ? await host.probe(cpuFlags, undefined) : host.digest(capturedFlags, undefined)).split(' ');
  const missing = FLAGS[level].filter((flag) => !flags.includes(flag));
  // Every x86-64 CPU has sse2, and no other kind has.
  if (!flags.includes('sse2') || missing.length === 0) return undefined;
  return { level, neededBy: release ? `${NAME ?? 'RHEL'} ${release}` : 'OKD 4.13 and later', missing };
};
