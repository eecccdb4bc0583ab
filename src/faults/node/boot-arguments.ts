import type { Fact } from '../../facts/fact.ts';
import { layout } from '../../facts/installer/layout.ts';
import { kernelArguments } from '../../facts/system/kernel-files.ts';
import { readOsRelease } from '../../facts/system/os-release.ts';
import { exists, type Host, ifCaptured, ifSeen } from '../../host/host.ts';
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

const IN_BOOTC_IMAGE =
  "in a file under /usr/lib/bootc/kargs.d of this host's image, rebuild the image, run bootc upgrade";
/** These carry bootc too, and are still managed with rpm-ostree. */
const RPM_OSTREE_VARIANTS = ['coreos', 'iot', 'silverblue', 'kinoite'];

function isBootc(host: Host): boolean {
  return (
    ['/usr/bin/bootc', '/sysroot'].every((path) => exists(host, path)) &&
    !RPM_OSTREE_VARIANTS.includes(readOsRelease(host).VARIANT_ID ?? '')
  );
}

export const bootArguments: Fact<BootArguments> = async ({ host, get }) => {
  const [sign, loader] = BOOT_LOADERS.find(([path]) => ifCaptured(() => exists(host, path))) ?? [];
  return {
    cgroups: kernelArguments(host, /cgroup/),
    isRaspberryPi: sign?.endsWith('/cmdline.txt') ?? false,
    where:
      (await get(layout)) === 'okd'
        ? 'in the kernelArguments of a MachineConfig'
        : ifSeen(() => isBootc(host))
          ? IN_BOOTC_IMAGE
          : (loader ?? "in the boot loader's config"),
  };
};
