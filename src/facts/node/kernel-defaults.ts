import { exists } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { remountsFirst } from '../launch/preparations.ts';
import { kernelArguments } from '../system/kernel-files.ts';
import { mounts } from '../system/mounts.ts';
import { readSysctls, type Sysctl, setsFirst } from './sysctl.ts';
import { inUserNamespace, thisNode } from './this-node.ts';

/** What the kubelet insists on, exactly. `unset` is the value at boot, where it is the same on every kernel. */
const DEMANDED: Readonly<Record<string, { wanted: number; unset?: number }>> = {
  'vm.overcommit_memory': { wanted: 1, unset: 0 },
  'vm.panic_on_oom': { wanted: 0 },
  'kernel.panic': { wanted: 10, unset: 0 },
  'kernel.panic_on_oops': { wanted: 1 },
  'kernel.keys.root_maxkeys': { wanted: 1_000_000 },
  'kernel.keys.root_maxbytes': { wanted: 25_000_000 },
};

export interface Tunable extends Sysctl {
  wanted: number;
  /** Nothing sets it at boot, and the kernel's own value is another. */
  lostAtBoot: boolean;
  /** Why the kubelet could not write it. */
  locked?: Evidence;
}

/** Without those that the kubelet's unit sets itself. */
export const kernelTunables: Fact<Tunable[]> = async ({ host, get }) => {
  const [{ kubelet }, table] = await Promise.all([get(thisNode), get(optional(mounts))]);
  const unprivileged = inUserNamespace(host);
  const excused = unprivileged && kubelet.gate('KubeletInUserNamespace')?.value;
  // A copy may lack the file that sets a value, and tuned and the kernel's command line set them too.
  const filesTellAll =
    host.live && !exists(host, '/etc/tuned') && kernelArguments(host, /^sysctl\.|^panic=/).length === 0;
  return readSysctls(host, Object.keys(DEMANDED)).flatMap((sysctl) => {
    const { wanted = 0, unset } = DEMANDED[sysctl.key] ?? {};
    if (setsFirst(kubelet.launch, sysctl, wanted)) return [];
    const mount = table?.holding(sysctl.path);
    const readOnly =
      mount?.point.startsWith('/proc') && mount.options.includes('ro') && !remountsFirst(kubelet.launch, mount.point)
        ? mount.source
        : undefined;
    const foreign = unprivileged && mount?.point !== sysctl.path ? { path: '/proc/1/uid_map' } : undefined;
    const lostAtBoot = filesTellAll && unset !== undefined && !sysctl.atBoot;
    return [{ ...sysctl, wanted, lostAtBoot, locked: excused ? undefined : (readOnly ?? foreign) }];
  });
};
