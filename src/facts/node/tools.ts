import { type VersionRange, within } from '../../model/version.ts';
import type { Fact } from '../fact.ts';
import { type Program, programFinder } from '../programs/finder.ts';
import { thisNode } from './this-node.ts';

export interface Tool extends VersionRange {
  name: string;
  /** Completes "Without it, ...". */
  loss: string;
  /** No pod of a cluster starts without it. */
  vital?: boolean;
  /** Only kubeadm asks for it. */
  forKubeadm?: boolean;
  debian: string;
  fedora: string;
}

const REFUSES = 'kubeadm init and kubeadm join refuse this node';

// biome-ignore format: one row a line
const TOOLS: readonly Tool[] = [
  { name: 'mount', vital: true, loss: 'no pod gets its service account token or any other volume', debian: 'mount', fedora: 'util-linux' },
  { name: 'umount', loss: 'pods with volumes never finish terminating', debian: 'mount', fedora: 'util-linux' },
  { name: 'losetup', loss: 'pods cannot use raw block volumes', debian: 'mount', fedora: 'util-linux' },
  { name: 'iptables', before: '1.33', loss: 'the kubelet cannot set up its chains, and host ports do not work', debian: 'iptables', fedora: 'iptables' },
  { name: 'nsenter', before: '1.24', loss: 'dockershim cannot find the address of a pod', debian: 'util-linux', fedora: 'util-linux' },
  { name: 'socat', before: '1.24', loss: 'kubectl port-forward fails with Docker and containerd before 1.4', debian: 'socat', fedora: 'socat' },
  { name: 'ethtool', before: '1.24', forKubeadm: true, loss: 'dockershim cannot turn on hairpin mode', debian: 'ethtool', fedora: 'ethtool' },
  { name: 'tc', before: '1.24', forKubeadm: true, loss: 'kubenet cannot limit bandwidth', debian: 'iproute2', fedora: 'iproute-tc' },
  { name: 'nsenter', since: '1.24', before: '1.33', forKubeadm: true, loss: REFUSES, debian: 'util-linux', fedora: 'util-linux' },
  { name: 'ip', before: '1.33', forKubeadm: true, loss: REFUSES, debian: 'iproute2', fedora: 'iproute' },
  { name: 'conntrack', since: '1.18', before: '1.32', forKubeadm: true, loss: REFUSES, debian: 'conntrack', fedora: 'conntrack-tools' },
];

/** The helpers that this kubelet runs, each sought on the kubelet's own PATH. */
export const hostTools: Fact<(Tool & { program: Program })[]> = async ({ get }) => {
  const [{ kubelet }, finder] = await Promise.all([get(thisNode), get(programFinder)]);
  const { version, layout, launch } = kubelet;
  return TOOLS.filter((tool) => (version ? within(version, tool) : !tool.since && !tool.before))
    .filter(({ forKubeadm }) => !forKubeadm || layout === 'kubeadm' || layout === 'kubespray')
    .map((tool) => ({ ...tool, program: finder.find(tool.name, launch.path.value) }));
};
