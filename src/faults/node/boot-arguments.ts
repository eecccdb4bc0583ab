import type { Fact } from '../../facts/fact.ts';
import { layout } from '../../facts/installer/layout.ts';
import { kernelArguments } from '../../facts/system/kernel-files.ts';
import { exists, ifCaptured } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';

export interface BootArguments {
  /** The running kernel's arguments about cgroups. */
  cgroups: Evidence[];
  /** Completes "Add X ...", for this host's boot loader. */
  where: string;
  /** Its firmware adds cgroup_disable=memory itself. */
  isRaspberryPi: boolean;
}

const BOOT_LOADERS: readonly [sign: string, where: string][] = [
  ['/boot/firmware/cmdline.txt', 'in /boot/firmware/cmdline.txt'],
  ['/boot/cmdline.txt', 'in /boot/cmdline.txt'],
  ['/run/ostree-booted', 'with rpm-ostree kargs'],
  ['/usr/sbin/grubby', 'with grubby --update-kernel=ALL'],
  ['/usr/sbin/update-grub', 'in GRUB_CMDLINE_LINUX of /etc/default/grub, run update-grub'],
];

export const bootArguments: Fact<BootArguments> = async ({ host, get }) => {
  const [sign, loader] = BOOT_LOADERS.find(([path]) => ifCaptured(() => exists(host, path))) ?? [];
  return {
    cgroups: kernelArguments(host, /cgroup/),
    isRaspberryPi: sign?.endsWith('/cmdline.txt') ?? false,
    where:
      (await get(layout)) === 'okd'
        ? 'in the kernelArguments of a MachineConfig'
        : (loader ?? "in the boot loader's config"),
  };
};
