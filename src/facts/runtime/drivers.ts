import { ifCaptured } from '../../host/host.ts';
import type { Evidence, Sourced } from '../../model/evidence.ts';
import { atLeast } from '../../model/version.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { KUBELET_UNIT } from '../kubelet/launch.ts';
import { type KubeletSettings, kubeletSettings, loadableSettings } from '../kubelet/settings.ts';
import { cgroupLayout } from '../system/cgroups.ts';
import { linesOf } from '../system/kernel-files.ts';
import { environmentOf } from '../systemd/environment.ts';
import { containerdReadings, whicheverRelease } from './containerd/config.ts';
import { containerdDriver } from './containerd/driver.ts';
import { requireLegacyShim } from './containerd/programs.ts';
import { crioConfig } from './crio/config.ts';
import { crioDriver } from './crio/driver.ts';
import { daemonVersion, type RuntimeKind } from './daemon.ts';
import { dockerDriver } from './docker/driver.ts';
import type { Driver, DriverRemedy, RuntimeDriver } from './driver-side.ts';
import { type LostConfig, lostConfig } from './lost-config.ts';
import { runtime } from './selection.ts';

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
  /** The rest is only gathered where the two differ. */
  runtimeRemedy?: DriverRemedy;
  /** Lines that give the runtime's driver to the kubelet, in files that it does not read or that lose. */
  decoys: (Evidence & { isRead: boolean })[];
  /** Why the kubelet is on its default, where a file that it was meant to read agrees with the runtime. */
  lostConfig?: LostConfig;
}

const FIRST_CRI_DOCKERD_TO_REPORT = '0.3.17';
const FIRST_KUBEADM_WITH_SYSTEMD = 22;

const SIDES: Readonly<Record<RuntimeKind, Fact<RuntimeDriver>>> = {
  containerd: async ({ get }) => {
    const readings = await get(containerdReadings);
    const side = whicheverRelease(readings, containerdDriver, ({ value }) => value);
    await get(requireLegacyShim);
    const newest = readings.at(-1);
    return readings.length > 1 && newest ? { ...side, reported: containerdDriver(newest).reported } : side;
  },
  crio: async ({ get }) => crioDriver(await get(crioConfig)),
  docker: dockerDriver,
  'cri-dockerd': async ({ get }) => {
    const [side, version] = await Promise.all([get(dockerDriver), get(optional(daemonVersion('cri-dockerd')))]);
    return { ...side, reported: !version || atLeast(version, FIRST_CRI_DOCKERD_TO_REPORT) ? side.value : undefined };
  },
};

export const runtimeDriver: Fact<RuntimeDriver> = async ({ get }) => get(SIDES[(await get(runtime)).kind]);

export const drivers: Fact<Drivers> = async (context) => {
  const { get } = context;
  const { kind } = await get(runtime);
  const loadable = await get(loadableSettings);
  const kubelet = loadable.awaited ? loadable : await get(kubeletSettings);
  const side = await get(runtimeDriver);
  const { value: written, source } = kubelet.get<string>('cgroupDriver');
  // The kubelet takes any other word for cgroupfs.
  const value = written === 'systemd' ? written : 'cgroupfs';
  const expectedOfKubeadm = kubelet.awaited !== undefined && !source;
  // Older kubeadm copies Docker's driver, and leaves that of other runtimes to the operator.
  const byKubeadm =
    (kubelet.version?.minor ?? FIRST_KUBEADM_WITH_SYSTEMD) >= FIRST_KUBEADM_WITH_SYSTEMD ? 'systemd' : side.value;
  const configured: Sourced<Driver> = expectedOfKubeadm ? { value: byKubeadm } : { value, source };
  const differs = configured.value !== side.value || (side.reported ?? side.value) !== side.value;
  const decoys = differs ? await decoysOf(context, kubelet, side.value) : [];
  return {
    kind,
    kubelet,
    configured,
    expectedOfKubeadm,
    runtime: side,
    asks: await asksRuntime(context, kubelet, kind, side),
    cgroupVersion: (await get(optional(cgroupLayout)))?.version,
    runtimeRemedy: differs ? side.remedy(side.value === 'systemd' ? 'cgroupfs' : 'systemd') : undefined,
    decoys,
    lostConfig: decoys.length > 0 && !source ? await get(lostConfig) : undefined,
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
  // Without a version, only a config that no 1.x can read shows that containerd answers.
  const isKnown =
    (await get(optional(daemonVersion(kind)))) ??
    (kind === 'containerd' && (await get(containerdReadings)).length === 1);
  return isKnown ? true : { unknownVersion: kind };
}

const KUBELET_FILES = [
  '/var/lib/kubelet/config.yaml',
  '/var/lib/kubelet/kubeadm-flags.env',
  '/etc/kubernetes/kubelet-config.yaml',
  '/etc/kubernetes/kubelet.env',
  '/etc/default/kubelet',
  '/etc/sysconfig/kubelet',
];

async function decoysOf(
  { host, get }: FactContext,
  kubelet: KubeletSettings,
  driver: Driver,
): Promise<Drivers['decoys']> {
  const read = [...kubelet.files, ...(await get(environmentOf(KUBELET_UNIT))).files].map(({ path }) => path);
  const real = (path: string): string | undefined => ifCaptured(() => host.stat(path).realPath);
  const [realRead, setting] = [new Set(read.map(real)), new RegExp(`cgroup-?driver["':= ]{1,5}${driver}`, 'i')];
  const found = [...new Set([...read, ...KUBELET_FILES, ...kubelet.unread])].map((path) =>
    get(
      optional(() =>
        linesOf(path, host.read(path).text).findLast(({ text }) => setting.test(text.split(' #')[0] ?? '')),
      ),
    ),
  );
  return (await Promise.all(found)).flatMap((line) =>
    line ? [{ ...line, isRead: realRead.has(real(line.path)) }] : [],
  );
}
