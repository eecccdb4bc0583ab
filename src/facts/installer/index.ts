import { exists, ifSeen } from '../../host/host.ts';
import { type Fact, type Host, optional, unlessHidden } from '../fact.ts';
import { kubeletUnit } from '../launch/kubelet-unit.ts';
import { readOsRelease } from '../system/os-release.ts';
import { unitNamed } from '../systemd/unit.ts';
import { eks } from './eks.ts';
import { flatcar } from './flatcar.ts';
import { gce } from './gce.ts';
import type { Installer, OwnedFiles, Signs } from './installer.ts';
import { kops } from './kops.ts';
import { kubeadm } from './kubeadm.ts';
import { kubespray } from './kubespray.ts';
import { nixos } from './nixos.ts';
import { okd } from './okd.ts';

/** Where two own a file, the first counts. */
const INSTALLERS: readonly Installer[] = [nixos, flatcar, okd, eks, kops, gce, kubespray, kubeadm];

const installerSigns: Fact<Signs> = async ({ host, get }) => {
  const { settings } = await get(unitNamed(await get(kubeletUnit)));
  return {
    osId: () => ifSeen(() => readOsRelease(host).ID),
    has: (path) => ifSeen(() => exists(host, path)) ?? false,
    mentions: (text, below = '/') =>
      settings.some(({ value, source }) => value.includes(text) && source.path.startsWith(below)),
  };
};

/** All that had a hand in this node, such as Flatcar and kubeadm. */
export const installers: Fact<Installer[]> = async ({ get }) => {
  const signs = await get(optional(installerSigns));
  return signs ? INSTALLERS.filter(({ isPresent }) => isPresent(signs)) : [];
};

export type Owner = OwnedFiles & Pick<Installer, 'name' | 'upgrading'>;

export function ownerOf(host: Host, present: readonly Installer[], path: string): Owner | undefined {
  const paths = [path, unlessHidden(() => host.stat(path).realPath) ?? path];
  return present
    .flatMap(({ name, upgrading, owns }) => owns.map((files) => ({ name, upgrading, ...files })))
    .find((files) => paths.some((one) => files.paths.test(one)));
}
