import { exists, ifSeen } from '../../host/host.ts';
import { NotCaptured } from '../../model/errors.ts';
import { type Fact, optional } from '../fact.ts';
import { kubeletUnit, otherKubeletUnit } from '../launch/kubelet-unit.ts';
import { copiesOf } from '../programs/copies.ts';
import { extensionBringing } from '../system/extensions.ts';
import { enabledUnits, type Unit, unitFolders, unitNamed } from '../systemd/unit.ts';
import { installers } from './index.ts';
import { kubeadm } from './kubeadm.ts';
import { kubespray } from './kubespray.ts';
import { okd } from './okd.ts';

/** Who set this node up. `none` means that it has no kubelet. */
export type Layout =
  | 'kubeadm'
  | 'kubespray'
  | 'okd'
  | 'custom'
  | 'none'
  | 'k3s'
  | 'rke2'
  | 'k0s'
  | 'microk8s'
  | 'snap'
  | 'microshift'
  | 'rke1'
  | 'container';

export const MODELLED_LAYOUTS: readonly Layout[] = ['kubeadm', 'kubespray', 'okd', 'custom'];

const OTHER_DISTRIBUTIONS: readonly [Layout, RegExp][] = [
  ['k3s', /^k3s(?:-[\w-]+)?\.service$/],
  ['rke2', /^rke2-(?:server|agent)\.service$/],
  ['k0s', /^k0s(?:worker|controller)\.service$/],
  ['microk8s', /^snap\.microk8s\./],
  ['microshift', /^microshift\.service$/],
  ['snap', /^snap\.(?:kubelet|k8s)\./],
];

/** RKE1 has no unit: Docker itself restarts the kubelet's container. */
const RKE1_KUBECONFIG = '/etc/kubernetes/ssl/kubecfg-kube-node.yaml';

export const layout: Fact<Layout> = async ({ host, get }) => {
  const [unit, enabled, folders] = await Promise.all([
    get(unitNamed(await get(kubeletUnit))),
    get(enabledUnits),
    get(unitFolders),
  ]);
  const otherAmong = (names: readonly string[]): Layout | undefined =>
    OTHER_DISTRIBUTIONS.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];
  const other = otherAmong(unit.state === 'found' ? [...enabled] : folders.flatMap(({ names }) => [...names]));
  if (other && !(unit.state === 'found' && enabled.has(unit.name))) return other;

  const { way = 'host' } = (await get(optional(otherKubeletUnit))) ?? {};
  if (way !== 'host') return way;
  if (!enabled.has(unit.name) && ifSeen(() => exists(host, RKE1_KUBECONFIG))) return 'rke1';

  const present = await get(installers);
  if (present.includes(okd)) return 'okd';
  const extension = unit.state === 'missing' && extensionBringing(host, `/usr/lib/systemd/system/${unit.name}`);
  if (extension) throw new NotCaptured(`${unit.name} may come at boot, with the system extension ${extension}`);
  if (unit.state === 'missing' && !(wasInstalled(unit, enabled) && (await get(optional(copiesOf('kubelet'))))?.length))
    return 'none';
  if (present.includes(kubespray)) return 'kubespray';
  return present.includes(kubeadm) ? 'kubeadm' : 'custom';
};

/** The agent's own drop-in is no sign of a kubelet. */
function wasInstalled({ name, path, files }: Unit, enabled: ReadonlySet<string>): boolean {
  return (
    path !== undefined ||
    enabled.has(name) ||
    files.some((file) => file.path.includes(`${name}.d/`) && !file.path.includes('preflight'))
  );
}
