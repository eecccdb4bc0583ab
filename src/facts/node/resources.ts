import { ifCaptured } from '../../host/host.ts';
import { memoryFigures } from '../../host/probes/memory.ts';
import { type Fact, optional } from '../fact.ts';
import { okdHost } from '../okd/role.ts';
import { thisNode } from './this-node.ts';

export interface Minimum {
  /** Completes "the minimum for ...". */
  role: string;
  cpus: number;
  mebibytes: number;
}

/** OKD asks for machines of 16 and 8 GB, of which the kernel keeps some for itself. */
const MINIMUMS: Readonly<Record<string, Minimum>> = {
  'kubeadm master': { role: 'a kubeadm control plane', cpus: 2, mebibytes: 1700 },
  'kubespray master': { role: 'a kubespray control plane', cpus: 2, mebibytes: 1500 },
  'kubespray worker': { role: 'a kubespray worker', cpus: 1, mebibytes: 1024 },
  'okd bootstrap': { role: 'an OKD bootstrap host', cpus: 4, mebibytes: 14_500 },
  'okd master': { role: 'an OKD master', cpus: 4, mebibytes: 14_500 },
  'okd worker': { role: 'an OKD worker', cpus: 2, mebibytes: 7200 },
};

/** What this node's installer asks of it, if anything. */
export const installerMinimum: Fact<Minimum | undefined> = async ({ host, get }) => {
  const { kubelet } = await get(thisNode);
  const directory = kubelet.get<string | undefined>('staticPodPath').value;
  const servesApi = directory && ifCaptured(() => host.list(directory))?.includes('kube-apiserver.yaml');
  const role = (await get(optional(okdHost)))?.role ?? (servesApi ? 'master' : 'worker');
  return MINIMUMS[`${kubelet.layout} ${role}`];
};

export const liveMemory: Fact<{ total: number; available: number }> = ({ host }) =>
  host.probe(memoryFigures, undefined);
