import { Broken } from '../../model/errors.ts';
import type { Sourced } from '../../model/evidence.ts';
import { traitsIn } from '../../model/version.ts';
import { type Fact, optional } from '../fact.ts';
import { type KubeletSettings, loadableSettings } from '../kubelet/settings.ts';
import { stage } from '../kubelet/stage.ts';
import { CONTAINERD } from './containerd/daemon.ts';
import { DOCKER } from './docker/daemon.ts';

/** What the kubelet will connect to. */
export type Wanted = { kubelet: KubeletSettings } & (
  | /** `endpoint` is then where its built-in dockershim listens, which is never what was meant. */
  { via: 'dockershim'; address: Sourced<string>; endpoint?: Sourced<string> }
  | { via: 'cri'; address: Sourced<string> }
  /** A kubelet that must be told, and is not. */
  | { via: 'nothing' }
  /** kubeadm has yet to choose, or we cannot tell. */
  | { via: 'undecided'; awaitsKubeadm: boolean }
);

export const kubeletHas = traitsIn({ dockershim: { before: '1.24' }, defaultEndpoint: { since: '1.27' } });

export const wantedRuntime: Fact<Wanted> = async ({ get }) => {
  const kubelet = await get(loadableSettings);
  const { value, source } = kubelet.get<string | undefined>('containerRuntimeEndpoint');
  const endpoint = value && source ? { value, source } : undefined;
  const mode = kubelet.flag('container-runtime')?.value;
  const awaitsKubeadm = kubelet.layout === 'kubeadm' && (await get(optional(stage))) === 'not-joined';
  if (!endpoint && !mode && awaitsKubeadm) return { kubelet, via: 'undecided', awaitsKubeadm };

  const hasDockershim = !kubelet.version
    ? mode === 'docker' ||
      (!endpoint && !mode && Boolean(kubelet.flag('network-plugin')) && Boolean(await get(DOCKER.installedUnit)))
    : kubeletHas(kubelet, 'dockershim') && mode !== 'remote';
  if (hasDockershim) {
    const address = kubelet.flag('docker-endpoint') ?? { value: `unix://${DOCKER.socket}` };
    return { kubelet, via: 'dockershim', address, endpoint };
  }
  if (endpoint) return { kubelet, via: 'cri', address: endpoint };
  if (kubeletHas(kubelet, 'defaultEndpoint') === false) {
    if (mode === 'docker') throw new Broken('kubelet-flags', 'this kubelet has no dockershim');
    return { kubelet, via: 'nothing' };
  }
  // A config that cannot be loaded may well name an endpoint.
  if (!kubelet.version || kubelet.files.some(({ fault }) => fault)) return { kubelet, via: 'undecided', awaitsKubeadm };
  return { kubelet, via: 'cri', address: { value: `unix://${CONTAINERD.socket}` } };
};
