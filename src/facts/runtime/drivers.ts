import type { Sourced } from '../../model/evidence.ts';
import { type Releases, within } from '../../model/version.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { type KubeletSettings, kubeletSettings, loadableSettings } from '../kubelet/settings.ts';
import { cgroupLayout } from '../system/cgroups.ts';
import type { RuntimeKind } from './daemon.ts';
import { RUNTIMES } from './index.ts';
import type { Driver, RuntimeDriver } from './runtime.ts';
import { ofRuntime, runtime } from './selection.ts';

export interface Drivers {
  kind: RuntimeKind;
  kubelet: KubeletSettings;
  /** The kubelet's own setting. */
  configured: Sourced<Driver>;
  /** kubeadm has yet to write the config, and `configured` is what it writes unless told otherwise. */
  expectedOfKubeadm: boolean;
  runtime: RuntimeDriver;
  /** Whether the kubelet takes the runtime's answer in place of its own setting. */
  asks: boolean | { unknownVersion: string };
  cgroupVersion?: 1 | 2;
}

const KUBEADM_WRITES_SYSTEMD: Releases = { since: '1.22' };

export const drivers: Fact<Drivers> = async (context) => {
  const { get } = context;
  const { kind } = await get(runtime);
  const loadable = await get(loadableSettings);
  const kubelet = loadable.awaited ? loadable : await get(kubeletSettings);
  const side = await get(ofRuntime('driver'));
  const { value: written, source } = kubelet.get<string>('cgroupDriver');
  // The kubelet takes any other word for cgroupfs.
  const value = written === 'systemd' ? written : 'cgroupfs';
  const expectedOfKubeadm = kubelet.awaited !== undefined && !source;
  // Older kubeadm copies Docker's driver, and leaves that of other runtimes to the operator.
  const byKubeadm = !kubelet.version || within(kubelet.version, KUBEADM_WRITES_SYSTEMD) ? 'systemd' : side.value;
  const configured: Sourced<Driver> = expectedOfKubeadm ? { value: byKubeadm } : { value, source };
  return {
    kind,
    kubelet,
    configured,
    expectedOfKubeadm,
    runtime: side,
    asks: await asksRuntime(context, kubelet, kind, side),
    cgroupVersion: (await get(optional(cgroupLayout)))?.version,
  };
};

async function asksRuntime(
  { get }: FactContext,
  kubelet: KubeletSettings,
  kind: RuntimeKind,
  side: RuntimeDriver,
): Promise<Drivers['asks']> {
  const gate = kubelet.gate('KubeletCgroupDriverFromCRI')?.value;
  if (!side.reported || gate === false || (kubelet.version && !gate)) return false;
  if (!kubelet.version) return { unknownVersion: 'kubelet' };
  const isKnown = (await get(optional(RUNTIMES[kind].version))) ?? side.surelyReports;
  return isKnown ? true : { unknownVersion: kind };
}
