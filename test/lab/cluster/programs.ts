import { join } from 'node:path';
import { execa } from 'execa';
import { digest } from '../harness/cache.ts';
import { guestRoot } from '../harness/image.ts';
import { cached, DEFAULT_KUBELET } from '../harness/index.ts';

export const GUEST_FILES = join(import.meta.dirname, 'guest');

const ETCD = '3.4.16';
const PACKAGES = [
  `kubernetes-server=${DEFAULT_KUBELET}`,
  `kubernetes-client=${DEFAULT_KUBELET}`,
  `etcd=${ETCD}`,
  'cni-plugins=1.3',
];
const IMAGES = {
  etcd: `${ETCD}-0`,
  'kube-apiserver': `v${DEFAULT_KUBELET}`,
  'kube-controller-manager': `v${DEFAULT_KUBELET}`,
  'kube-scheduler': `v${DEFAULT_KUBELET}`,
};

/** A directory with conda-forge's servers in `env/bin`, the CNI plugins in `env/lib/cni`, and `images` of the servers. */
export async function clusterPrograms(): Promise<string> {
  const root = await guestRoot();
  return cached(`cluster-${digest(...PACKAGES)}`, async (dir) => {
    await execa`micromamba create --yes --quiet --no-deps --channel conda-forge --prefix ${dir}/env ${PACKAGES}`;
    for (const [name, tag] of Object.entries(IMAGES)) {
      const args = [`${dir}/env/bin/${name}`, `registry.k8s.io/${name}:${tag}`, root, `${dir}/images/${name}.tar`];
      await execa`bash ${join(import.meta.dirname, 'make-image.sh')} ${args}`;
    }
  });
}
