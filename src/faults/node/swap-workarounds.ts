import { type Fact, optional } from '../../facts/fact.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import { kubeletSettings } from '../../facts/kubelet/settings.ts';
import type { Launch } from '../../facts/launch/launch.ts';
import { runsFirst } from '../../facts/launch/preparations.ts';
import { awaitedWriter, earlierWriter } from '../../facts/launch/writers.ts';
import type { ActiveSwap } from '../../facts/node/swap.ts';
import { linesOf, optionalLines } from '../../facts/system/kernel-files.ts';
import { enabledUnits, unitNamed } from '../../facts/systemd/unit.ts';
import type { Digest } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { EXTRA_ARGS_FILES } from '../units/kubelet-unit.ts';

// What a site has already done about swap.

/** The command of the kubelet's own unit that turns all of the swap off. */
export function ownSwapoff(launch: Launch, active: readonly ActiveSwap[]): Evidence | undefined {
  const stops =
    runsFirst(launch, 'dphys-swapfile', /^swapoff$/) ??
    launch.preparations.find(
      ({ program, args }) =>
        program === 'systemctl' && args.includes('stop') && args.some((word) => /swap|zram/.test(word)),
    );
  if (stops) return stops.source;
  const runs = launch.preparations.filter(({ program }) => program === 'swapoff');
  const words = runs.flatMap(({ args }) => args);
  // A label, a UUID or a link may well name the device in use.
  const isPlain = (word: string): boolean => /^(?:-v|\/(?!dev\/(?:disk|mapper)\/)[\w/.-]+)$/.test(word);
  const coversAll =
    !words.every(isPlain) || (active.length > 0 && active.every(({ device }) => words.includes(device)));
  return coversAll ? runs[0]?.source : undefined;
}

const BOOT_SCRIPTS = ['/etc/rc.local', '/etc/crontab', '/var/spool/cron/crontabs/root', '/var/spool/cron/root'];

/** Only the line number goes further, since a crontab may hold anything. */
const swapoffLine: Digest<string, number> = {
  id: 'swapoff-line',
  compute: (files, path) =>
    linesOf(path, files.read(path).text).find(({ text }) => text.includes('swapoff'))?.line ?? 0,
};

/** A unit that the kubelet's own waits for, and that runs swapoff. */
export const earlierSwapoff: Fact<Evidence | undefined> = async (context) =>
  awaitedWriter(context, await context.get(kubeletUnit), 'swapoff');

/** Whatever a site has set up to run swapoff at each boot. */
export const bootSwapoff: Fact<Evidence | undefined> = async (context) => {
  const { host, get } = context;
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
  return earlierWriter(context, await get(kubeletUnit), 'swapoff');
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
