import { posix } from 'node:path';
import { type Digest, exists, ifCaptured } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { unescapeMountField } from '../../model/mounts.ts';
import { shellQuote } from '../../model/text.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { KUBELET_UNIT } from '../kubelet/launch.ts';
import { kubeletSettings } from '../kubelet/settings.ts';
import { earlierWriter } from '../launch/writers.ts';
import { EXTRA_ARGS_FILES } from '../node/unit-doubts.ts';
import { dropInFiles, enabledUnits, unitFolders, unitNamed } from '../systemd/unit.ts';
import { bootMounts } from './fstab.ts';
import { kernelArguments, kernelFile, linesOf, optionalLines } from './kernel-files.ts';

export interface ActiveSwap {
  device: string;
  source: Evidence;
}

export const activeSwap: Fact<ActiveSwap[]> = ({ host }) =>
  linesOf('/proc/swaps', kernelFile(host, '/proc/swaps'))
    .slice(1)
    .map((source) => ({
      device: unescapeMountField(source.text.split(/\s/)[0] ?? ''),
      source: { ...source, text: source.text.replace(/\s+/g, ' ') },
    }));

/** Something that turns swap on at each boot. */
export interface SwapStarter {
  name: string;
  source: Evidence;
  /** Turns it off for good. */
  command: string;
}

const SWAP_SERVICES =
  /^(?:dphys-swapfile|zramswap|zram-swap|zram-config|armbian-zram-config|nvzramconfig|systemd-swap|swapspace)\.service$/;
const ZRAM_CONFIG = '/etc/systemd/zram-generator.conf';
const CONFIG_FOLDERS = ['/run/systemd', '/etc/systemd', '/usr/local/lib/systemd', '/usr/lib/systemd'];

export const swapStarters: Fact<SwapStarter[]> = async (context) => {
  const { host, get } = context;
  const masks = await get(maskedUnits);
  const units = [...(await get(enabledUnits))].filter((name) => !masks.has(name));
  const byUnit = (name: string): SwapStarter => ({
    name,
    source: { path: `/etc/systemd/system/${name}` },
    command: `systemctl ${name.endsWith('.swap') ? 'mask' : 'disable'} ${shellQuote(name)}`,
  });
  const named = async (pattern: RegExp): Promise<SwapStarter[]> => {
    const found = await Promise.all(units.filter((name) => pattern.test(name)).map((name) => get(unitNamed(name))));
    // A generated unit only restates /etc/fstab or the zram config, as they were at the last boot.
    return found.flatMap(({ name, state, path = '' }) =>
      state === 'found' && !path.startsWith('/run/') ? [{ ...byUnit(name), source: { path } }] : [],
    );
  };
  const azure = optionalLines(host, '/etc/waagent.conf')
    .filter(({ text }) => /^ResourceDisk\.EnableSwap\s*=\s*y/.test(text))
    .map((source) => ({
      name: source.path,
      source,
      command: `sed -i '${source.line}s/=.*/=n/' ${source.path}`,
    }));
  const outsideTarget = [...(await named(SWAP_SERVICES)), ...azure];
  if (masks.has('swap.target')) return outsideTarget;
  return [...fstabStarters(context, masks), ...(await named(/\.swap$/)), ...zram(context, masks), ...outsideTarget];
};

const maskedUnits: Fact<ReadonlySet<string>> = async ({ host, get }) => {
  const names = (await get(unitFolders)).find(({ path }) => path === '/etc/systemd/system')?.names ?? [];
  return new Set(
    [...names].filter((name) => /swap|zram/.test(name) && host.read(`/etc/systemd/system/${name}`).text === ''),
  );
};

const DEVICE_TAGS = /^(UUID|LABEL|PARTUUID|PARTLABEL)="?([^"]*)"?$/;

function swapUnitOf(device: string): string {
  const path = device.replace(DEVICE_TAGS, (_, tag: string, value) => `/dev/disk/by-${tag.toLowerCase()}/${value}`);
  const escaped = posix
    .normalize(path)
    .slice(1)
    .replace(/^\.|[^\w/.:]/g, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `${escaped.replaceAll('/', '-')}.swap`;
}

function fstabStarters({ host }: FactContext, masks: ReadonlySet<string>): SwapStarter[] {
  if (kernelArguments(host, /^systemd\.swap=(?:0|no|false|off)$/).length > 0) return [];
  // No copy of a host holds its swap file, so only a live one can show that the file is gone.
  const isGone = (device: string): boolean => host.live && /^\/(?!dev\/)/.test(device) && !exists(host, device);
  return bootMounts(host)
    .filter(({ type, device }) => type === 'swap' && !masks.has(swapUnitOf(device)) && !isGone(device))
    .map(({ source }) => ({
      name: source.path,
      source,
      command: `sed -i --follow-symlinks '${source.line}s/^/#/' ${source.path}`,
    }));
}

function zram({ host }: FactContext, masks: ReadonlySet<string>): SwapStarter[] {
  const isOff =
    !ifCaptured(() => exists(host, '/usr/lib/systemd/system-generators/zram-generator')) ||
    kernelArguments(host, /^systemd\.zram=(?:0|no|false|off)$/).length > 0 ||
    [...masks].some((name) => /^(?:dev-zram0\.swap|systemd-zram-setup@|swap-create@)/.test(name));
  if (isOff) return [];
  const main = CONFIG_FOLDERS.map((folder) => `${folder}/zram-generator.conf`).find((path) =>
    ifCaptured(() => exists(host, path)),
  );
  const dropIns = dropInFiles(
    host,
    CONFIG_FOLDERS.map((folder) => `${folder}/zram-generator.conf.d`),
  );
  const lines = [...(main ? [main] : []), ...dropIns].flatMap((path) => optionalLines(host, path));
  const source = lines.find(({ text }) => /^\[zram\d+\]/.test(text));
  if (!source || lines.some(({ text }) => /^(?:mount-point\s*=|zram-size\s*=\s*0$)/.test(text))) return [];
  const command = `truncate -s 0 ${shellQuote(source.path === main ? ZRAM_CONFIG : source.path)}`;
  return [{ name: 'zram-generator', source, command }];
}

const BOOT_SCRIPTS = ['/etc/rc.local', '/etc/crontab', '/var/spool/cron/crontabs/root', '/var/spool/cron/root'];

/** Only the line number goes further, since a crontab may hold anything. */
const swapoffLine: Digest<string, number> = {
  id: 'swapoff-line',
  compute: (files, path) =>
    linesOf(path, files.read(path).text).find(({ text }) => text.includes('swapoff'))?.line ?? 0,
};

/** A unit that the kubelet's own waits for, and that runs swapoff. */
export const earlierSwapoff: Fact<Evidence | undefined> = (context) => earlierWriter(context, KUBELET_UNIT, 'swapoff');

/** Whatever a site has set up to run swapoff at each boot. */
export const bootSwapoff: Fact<Evidence | undefined> = async ({ host, get }) => {
  const names = [...(await get(enabledUnits))].filter((name) => /swap.*\.service$/.test(name));
  const units = await Promise.all(names.map((name) => get(unitNamed(name))));
  const command = units
    .flatMap(({ settings }) => settings)
    .find(({ key, value }) => key === 'ExecStart' && value.includes('swapoff') && !value.includes('swapon'));
  if (command) return command.source;
  for (const path of BOOT_SCRIPTS) {
    const line = await get(optional(() => host.digest(swapoffLine, path)));
    if (line) return { path, line };
  }
  return get(earlierSwapoff);
};

/** A line that was meant to make the kubelet tolerate swap. It may stand where the kubelet does not take it from. */
export const swapAllowance: Fact<Evidence | undefined> = async ({ host, get }) => {
  const kubelet = await get(optional(kubeletSettings));
  if (!kubelet) return undefined;
  const paths = [...kubelet.launch.unit.files, ...kubelet.files].map(({ path }) => path);
  return [
    ...paths,
    ...kubelet.unread.filter((path) => /\.(?:ya?ml|json)$/.test(path)),
    ...EXTRA_ARGS_FILES,
    '/var/lib/kubelet/config.yaml',
  ]
    .flatMap((path) => optionalLines(host, path))
    .find(({ text }) => /fail[-_]?swap[-_]?on\W{1,4}false/i.test(text));
};
