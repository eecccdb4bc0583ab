import { Broken } from '../../model/errors.ts';
import type { Sourced } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { type KubeletSettings, loadableSettings } from '../kubelet/settings.ts';
import { stage } from '../kubelet/stage.ts';
import { installedUnit, RUNTIMES } from './daemon.ts';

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

const FIRST_WITHOUT_DOCKERSHIM = 24;
const FIRST_WITH_DEFAULT_ENDPOINT = 27;

export const wantedRuntime: Fact<Wanted> = async ({ get }) => {
  const kubelet = await get(loadableSettings);
  const minor = kubelet.version?.minor;
  const { value, source } = kubelet.get<string | undefined>('containerRuntimeEndpoint');
  const endpoint = value && source ? { value, source } : undefined;
  const mode = kubelet.flag('container-runtime')?.value;
  const awaitsKubeadm = kubelet.layout === 'kubeadm' && (await get(optional(stage))) === 'not-joined';
  if (!endpoint && !mode && awaitsKubeadm) return { kubelet, via: 'undecided', awaitsKubeadm };

  const hasDockershim =
    minor === undefined
      ? mode === 'docker' ||
        (!endpoint && !mode && Boolean(kubelet.flag('network-plugin')) && Boolean(await get(installedUnit('docker'))))
      : minor < FIRST_WITHOUT_DOCKERSHIM && mode !== 'remote';
  if (hasDockershim) {
    const address = kubelet.flag('docker-endpoint') ?? { value: `unix://${RUNTIMES.docker.socket}` };
    return { kubelet, via: 'dockershim', address, endpoint };
  }
  if (endpoint) return { kubelet, via: 'cri', address: endpoint };
  if (minor !== undefined && minor < FIRST_WITH_DEFAULT_ENDPOINT) {
    if (mode === 'docker') throw new Broken('kubelet-flags', 'this kubelet has no dockershim');
    return { kubelet, via: 'nothing' };
  }
  // A config that cannot be loaded may well name an endpoint.
  if (minor === undefined || kubelet.files.some(({ fault }) => fault))
    return { kubelet, via: 'undecided', awaitsKubeadm };
  return { kubelet, via: 'cri', address: { value: `unix://${RUNTIMES.containerd.socket}` } };
};
