import { execa } from 'execa';
import { cached } from './cache.ts';

export const KUBELET_VERSIONS = ['1.34.3', '1.30.3', '1.23.6'] as const;
export type KubeletVersion = (typeof KUBELET_VERSIONS)[number];
export const DEFAULT_KUBELET: KubeletVersion = KUBELET_VERSIONS[0];

/** The folder with conda-forge's `kubelet` and `kubeadm` of any version that it has. */
export async function kubeletPrograms(version: string): Promise<string> {
  const dir = await cached(
    `kubernetes-${version}`,
    (partial) =>
      execa`micromamba create --yes --quiet --no-deps --channel conda-forge --prefix ${partial}/env kubernetes-node=${version}`,
  );
  return `${dir}/env/bin`;
}
