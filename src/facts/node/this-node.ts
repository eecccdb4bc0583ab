import { type Files, ifCaptured } from '../../host/host.ts';
import type { Fact } from '../fact.ts';
import { type KubeletSettings, kubeletSettings, loadableSettings } from '../kubelet/settings.ts';
import { type Stage, stage } from '../kubelet/stage.ts';

/** The kubelet whose demands the host must meet. */
export interface ThisNode {
  /** Before kubeadm has written the config, the defaults stand in for it. */
  kubelet: KubeletSettings;
  stage: Stage;
  /** It belongs to a cluster, or is meant to. */
  clustered: boolean;
}

export const thisNode: Fact<ThisNode> = async ({ get }) => {
  const loadable = await get(loadableSettings);
  const kubelet = loadable.awaited ? loadable : await get(kubeletSettings);
  const current = await get(stage);
  return { kubelet, stage: current, clustered: current !== 'standalone' && current !== 'bootstrap' };
};

/** As in an unprivileged LXC container, whose root is not the kernel's. */
export function inUserNamespace(files: Files): boolean {
  const map = ifCaptured(() => files.read('/proc/1/uid_map').text);
  return Boolean(map) && !/^\s*0\s+0\s+4294967295\s*$/.test(map ?? '');
}
