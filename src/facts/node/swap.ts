import { exists, ifCaptured } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { unescapeMountField } from '../../model/mounts.ts';
import type { Fact, FactContext } from '../fact.ts';
import { bootMounts, unitOfPath } from '../system/fstab.ts';
import { kernelArguments, kernelFile, linesOf, optionalLines } from '../system/kernel-files.ts';
import { dropInFiles, enabledUnits, unitFolders, unitNamed } from '../systemd/unit.ts';

export interface ActiveSwap {
  device: string;
  usedBytes: number;
  source: Evidence;
}

export const activeSwap: Fact<ActiveSwap[]> = ({ host }) =>
  linesOf('/proc/swaps', kernelFile(host, '/proc/swaps'))
    .slice(1)
    .map((source) => ({
      device: unescapeMountField(source.text.split(/\s/)[0] ?? ''),
      usedBytes: Number(source.text.split(/\s+/)[3] ?? 0) * 1024,
      source: { ...source, text: source.text.replace(/\s+/g, ' ') },
    }));

/** Something that turns swap on at each boot. */
export interface SwapStarter {
  /** `wanted-unit` is one that `systemctl disable` does not take out of the boot. */
  kind: 'fstab' | 'waagent' | 'enabled-unit' | 'wanted-unit';
  /** Its file or unit. */
  name: string;
  source: Evidence;
}

const SWAP_SERVICES =
  /^(?:dphys-swapfile|zramswap|zram-swap|zram-config|armbian-zram-config|nvzramconfig|systemd-swap|swapspace)\.service$/;
const CONFIG_DIRECTORIES = ['/run/systemd', '/etc/systemd', '/usr/local/lib/systemd', '/usr/lib/systemd'];

export const swapStarters: Fact<SwapStarter[]> = async (context) => {
  const { host, get } = context;
  const masks = await get(maskedUnits);
  const units = [...(await get(enabledUnits))].filter((name) => !masks.has(name));
  const named = async (pattern: RegExp): Promise<SwapStarter[]> => {
    const found = await Promise.all(units.filter((name) => pattern.test(name)).map((name) => get(unitNamed(name))));
    // A generated unit only restates /etc/fstab or the zram config, as they were at the last boot.
    return found.flatMap(({ name, state, path = '' }) =>
      state === 'found' && !path.startsWith('/run/') ? [unitStarter(name, path)] : [],
    );
  };
  const azure = optionalLines(host, '/etc/waagent.conf')
    .filter(({ text }) => /^ResourceDisk\.EnableSwap\s*=\s*y/.test(text))
    .map((source): SwapStarter => ({ kind: 'waagent', name: source.path, source }));
  const outsideTarget = [...(await named(SWAP_SERVICES)), ...azure];
  if (masks.has('swap.target')) return outsideTarget;
  return [...fstabStarters(context, masks), ...(await named(/\.swap$/)), ...zram(context, masks), ...outsideTarget];
};

function unitStarter(name: string, path: string): SwapStarter {
  // A vendor may want its swap unit from /usr, which disable does not undo. A mask cannot take the place of a file in /etc.
  const kind = name.endsWith('.swap') && !path.startsWith('/etc/') ? 'wanted-unit' : 'enabled-unit';
  return { kind, name, source: { path } };
}

const maskedUnits: Fact<ReadonlySet<string>> = async ({ host, get }) => {
  const names = (await get(unitFolders)).find(({ path }) => path === '/etc/systemd/system')?.names ?? [];
  return new Set(
    [...names].filter((name) => /swap|zram/.test(name) && host.read(`/etc/systemd/system/${name}`).text === ''),
  );
};

const DEVICE_TAGS = /^(UUID|LABEL|PARTUUID|PARTLABEL)="?([^"]*)"?$/;

function swapUnitOf(device: string): string {
  const path = device.replace(DEVICE_TAGS, (_, tag: string, value) => `/dev/disk/by-${tag.toLowerCase()}/${value}`);
  return unitOfPath(path, 'swap');
}

function fstabStarters({ host }: FactContext, masks: ReadonlySet<string>): SwapStarter[] {
  if (kernelArguments(host, /^systemd\.swap=(?:0|no|false|off)$/).length > 0) return [];
  // No copy of a host holds its swap file, so only a live one can show that the file is gone.
  const isGone = (device: string): boolean => host.live && /^\/(?!dev\/)/.test(device) && !exists(host, device);
  return bootMounts(host)
    .filter(({ type, device }) => type === 'swap' && !masks.has(swapUnitOf(device)) && !isGone(device))
    .map(({ source }) => ({ kind: 'fstab', name: source.path, source }));
}

function zram({ host }: FactContext, masks: ReadonlySet<string>): SwapStarter[] {
  const isOff =
    !ifCaptured(() => exists(host, '/usr/lib/systemd/system-generators/zram-generator')) ||
    kernelArguments(host, /^systemd\.zram=(?:0|no|false|off)$/).length > 0 ||
    [...masks].some((name) => /^(?:systemd-zram-setup@|swap-create@)/.test(name));
  if (isOff) return [];
  const main = CONFIG_DIRECTORIES.map((directory) => `${directory}/zram-generator.conf`).find((path) =>
    ifCaptured(() => exists(host, path)),
  );
  const dropIns = dropInFiles(
    host,
    CONFIG_DIRECTORIES.map((directory) => `${directory}/zram-generator.conf.d`),
  );
  const lines = [...(main ? [main] : []), ...dropIns].flatMap((path) => optionalLines(host, path));
  if (lines.some(({ text }) => /^(?:mount-point\s*=|zram-size\s*=\s*0$)/.test(text))) return [];
  return lines.flatMap((source): SwapStarter[] => {
    const device = /^\[(zram\d+)\]/.exec(source.text)?.[1];
    const name = `dev-${device}.swap`;
    return device && !masks.has(name) ? [{ kind: 'wanted-unit', name, source }] : [];
  });
}
