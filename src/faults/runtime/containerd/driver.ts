import type { Fact } from '../../../facts/fact.ts';
import { type Containerd, containerdConfigs } from '../../../facts/runtime/containerd/config.ts';
import { workingHandler } from '../../../facts/runtime/containerd/driver.ts';
import { DEFAULT_CONFIG } from '../../../facts/runtime/containerd/files.ts';
import {
  type Handler,
  isLegacyDefault,
  type LoadedConfig,
  systemdCgroup,
} from '../../../facts/runtime/containerd/loaded.ts';
import { descendants, dotted } from '../../../facts/runtime/syntax/node.ts';
import { linesOf } from '../../../facts/system/kernel-files.ts';
import { expandGlob } from '../../../host/glob.ts';
import { ifCaptured } from '../../../host/host.ts';
import { Broken } from '../../../model/errors.ts';
import { type Evidence, place } from '../../../model/evidence.ts';
import type { DriverChange, DriverReview } from '../runtime-faults.ts';
import { criFaults } from './cri.ts';
import { configFix, legacyDefaultFix, setDriver } from './edits.ts';
import { requireLegacyShim } from './programs.ts';
import { whyUnread } from './unread.ts';

export const containerdDriverReview: Fact<DriverReview> = async ({ get }) => {
  const releases = await get(containerdConfigs);
  if (releases.some((one) => criFaults(one).length > 0))
    throw new Broken('runtime-config', "containerd's CRI plugin cannot run pods");
  await get(requireLegacyShim);
  const [containerd] = releases;
  const handler = workingHandler(containerd);
  const { value, source } = systemdCgroup(containerd, handler);
  const name = isLegacyDefault(handler) ? 'that of the legacy default_runtime table' : handler.name;
  return {
    origin: source
      ? `SystemdCgroup = ${value} for its default runtime, ${name}`
      : `its default runtime, ${name}, has no SystemdCgroup = true`,
    change: (driver) => driverChange(containerd, handler, driver === 'systemd'),
  };
};

function driverChange(containerd: Containerd, handler: Handler, systemd: boolean): DriverChange {
  const ignored = systemd ? ignoredLine(containerd, handler) : undefined;
  const works = (after: LoadedConfig): boolean =>
    Boolean(after.defaultHandler?.type.value) &&
    systemdCgroup(after, after.defaultHandler ?? handler).value === systemd &&
    criFaults({ ...containerd, ...after }).length === 0;
  const fix = legacyDefaultFix(containerd, works) ?? configFix(containerd, [setDriver(systemd)], works);
  return {
    fix: { ...fix, setting: { key: 'containerd.SystemdCgroup', value: String(systemd) } },
    note: ignored && `containerd ignores ${place(ignored.source)}, because ${ignored.reason}.`,
    evidence: [
      isLegacyDefault(handler) ? handler.type.source : undefined,
      ignored?.source,
      containerd.files.length === 0 ? { path: containerd.main.value, text: 'does not exist' } : undefined,
    ],
  };
}

interface IgnoredLine {
  source: Evidence;
  reason: string;
}

/** A line that asks for systemd, and why it has no effect. */
function ignoredLine(containerd: Containerd, handler: Handler): IgnoredLine | undefined {
  const lines = containerd.files.flatMap((file) =>
    [...descendants(file.root)]
      .filter(([keys, { value }]) => value === true && /^systemd[-_]?c_?groups?$/i.test(keys.at(-1) ?? ''))
      .map(([keys, { source }]) => ({ file, keys, source })),
  );
  const line = lines.find(({ keys }) => keys.includes(handler.name)) ?? lines[0];
  if (!line) return lineInUnreadFile(containerd);
  const { file, keys, source } = line;
  const unread = keys[0] === 'plugins' && keys.length > 2 ? whyUnread(containerd, file, keys[1] ?? '') : undefined;
  return { source, reason: unread?.reason ?? misplacement(containerd, handler, keys) };
}

function misplacement(containerd: Containerd, handler: Handler, keys: readonly string[]): string {
  const [name = '', section] = [keys.at(-1), keys.slice(0, -1)];
  if (section.slice(2).join() !== [...handler.keys, 'options'].join()) {
    const isHandler = section.length === 6 && section[3] === 'runtimes' && section[5] === 'options';
    if (isHandler && isLegacyDefault(handler))
      return `it is for the runtime ${section[4]}, and the legacy default_runtime table gives pods another`;
    if (isHandler) return `it is for the runtime ${section[4]}, and pods get ${handler.name} by default_runtime_name`;
    return `it stands ${section.length > 0 ? `under [${dotted(section)}]` : 'outside any table'}, not in the options table of the runtime ${handler.name}`;
  }
  const winner = systemdCgroup(containerd, handler).source;
  if (winner && name.toLowerCase() === 'systemdcgroup') return `${place(winner)} overrides it`;
  return name === 'SystemdCgroup'
    ? `"${keys[1]}" is not the plugin that reads it`
    : `the option is spelt SystemdCgroup, not ${name}`;
}

const LOOK_ALIKES = ['/etc/containerd/*.toml', '/etc/containerd/*.d/*', '/etc/containerd/*.conf'];

function lineInUnreadFile({ host, files, main }: Containerd): IgnoredLine | undefined {
  const read = new Set(files.map(({ path }) => host.stat(path).realPath));
  const [source] = LOOK_ALIKES.flatMap((pattern) => ifCaptured(() => expandGlob(host, pattern)) ?? [])
    .filter((path) => host.stat(path).type === 'file' && !read.has(host.stat(path).realPath))
    .flatMap((path) => linesOf(path, host.read(path).text))
    .filter(({ text }) => /^SystemdCgroup *= *true/i.test(text));
  if (!source) return undefined;
  const cause =
    source.path === DEFAULT_CONFIG && main.source
      ? `${place(main.source)} gives it ${main.value} instead`
      : `no imports line of ${main.value} matches it`;
  return { source, reason: `that file is not read: ${cause}` };
}
