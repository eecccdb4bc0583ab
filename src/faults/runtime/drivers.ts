import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import type { KubeletSettings } from '../../facts/kubelet/settings.ts';
import { type Drivers, drivers } from '../../facts/runtime/drivers.ts';
import type { Driver } from '../../facts/runtime/runtime.ts';
import { linesOf } from '../../facts/system/kernel-files.ts';
import { environmentOf } from '../../facts/systemd/environment.ts';
import { ifCaptured } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { RUNTIME_FAULTS } from './index.ts';
import { type LostConfig, lostConfig } from './lost-config.ts';
import type { DriverChange, DriverReview } from './runtime-faults.ts';

export interface DriverConflict extends Drivers, Pick<DriverReview, 'origin'> {
  /** How to give the runtime the other driver. This and the rest are only gathered where the two differ. */
  change?: DriverChange;
  /** Lines that give the runtime's driver to the kubelet, in files that it does not read or that lose. */
  ignoredLines: (Evidence & { isRead: boolean })[];
  /** Why the kubelet is on its default, where a file that it was meant to read agrees with the runtime. */
  lostConfig?: LostConfig;
}

export const driverConflict: Fact<DriverConflict> = async (context) => {
  const { get } = context;
  const sides = await get(drivers);
  const {
    kind,
    kubelet,
    configured,
    runtime: { value, reported = value },
  } = sides;
  const { origin, change } = await get(RUNTIME_FAULTS[kind].driver);
  if (configured.value === value && reported === value) return { ...sides, origin, ignoredLines: [] };
  const ignoredLines = await linesGiving(context, kubelet, value);
  return {
    ...sides,
    origin,
    change: change(value === 'systemd' ? 'cgroupfs' : 'systemd'),
    ignoredLines,
    lostConfig: ignoredLines.length > 0 && !configured.source ? await get(lostConfig) : undefined,
  };
};

const KUBELET_FILES = [
  '/var/lib/kubelet/config.yaml',
  '/var/lib/kubelet/kubeadm-flags.env',
  '/etc/kubernetes/kubelet-config.yaml',
  '/etc/kubernetes/kubelet.env',
  '/etc/default/kubelet',
  '/etc/sysconfig/kubelet',
];

async function linesGiving(
  { host, get }: FactContext,
  kubelet: KubeletSettings,
  driver: Driver,
): Promise<DriverConflict['ignoredLines']> {
  const read = [...kubelet.files, ...(await get(environmentOf(await get(kubeletUnit)))).files].map(({ path }) => path);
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
