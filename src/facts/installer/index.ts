import { exists, ifSeen } from '../../host/host.ts';
import { type Fact, optional } from '../fact.ts';
import { kubeletUnit } from '../launch/kubelet-unit.ts';
import { readOsRelease } from '../system/os-release.ts';
import { unitNamed } from '../systemd/unit.ts';
import { eks } from './eks.ts';
import { flatcar } from './flatcar.ts';
import { gce } from './gce.ts';
import type { Installer, Signs } from './installer.ts';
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
