import { expandGlob } from '../../../host/glob.ts';
import { ifCaptured } from '../../../host/host.ts';
import { Broken, NotApplicable } from '../../../model/errors.ts';
import { type Evidence, place } from '../../../model/evidence.ts';
import { linesOf } from '../../system/kernel-files.ts';
import type { Driver, DriverRemedy, RuntimeDriver } from '../driver-side.ts';
import type { Draft } from '../syntax/draft.ts';
import { descendants, dotted } from '../syntax/node.ts';
import type { Containerd } from './config.ts';
import { criFaults } from './cri-faults.ts';
import { placeOf, provenEdit } from './edits.ts';
import { DEFAULT_CONFIG } from './files.ts';
import { type Handler, LINUX_V1, type Reading, RUNC_V2, systemdCgroup, typeProblem, usesRunc } from './reading.ts';
import { whyUnread } from './unread.ts';

export function containerdDriver(containerd: Containerd): RuntimeDriver {
  const { defaultHandler: handler, traits } = containerd;
  if (!handler || typeProblem(containerd, handler) || criFaults(containerd).length > 0) {
    throw new Broken('runtime-config', "containerd's CRI plugin cannot run pods");
  }
  if (!usesRunc(handler))
    throw new NotApplicable(`the default runtime, ${handler.type.value}, has no SystemdCgroup option`);
  if ((containerd.field(handler.options, 'SystemdCgroup')?.type ?? 'boolean') !== 'boolean') {
    throw new Broken('runtime-config', 'SystemdCgroup is not a boolean');
  }
  const { value, source } = systemdCgroup(containerd, handler);
  const switchedOff = traits.secondGeneration ? undefined : containerd.field(containerd.runtime, 'disable_cgroup');
  return {
    value: value ? 'systemd' : 'cgroupfs',
    source,
    origin: source
      ? `SystemdCgroup = ${value} for its default runtime, ${handler.name}`
      : `its default runtime, ${handler.name}, has no SystemdCgroup = true`,
    reported: traits.reportsDriver ? reportedDriver(containerd, handler) : undefined,
    cgroupsOff: switchedOff?.value === true ? switchedOff.source : undefined,
    remedy: (driver) => remedy(containerd, handler, driver),
  };
}

/** The default runtime answers if it has runc options. Otherwise the first other one does, in alphabetical order. */
function reportedDriver(containerd: Containerd, handler: Handler): Driver {
  const others = [...containerd.handlers.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  const speaker = [handler, ...others].find(
    ({ name, type, options }) => type.value === RUNC_V2 && (options ?? name === 'runc'),
  );
  return !speaker || systemdCgroup(containerd, speaker).value ? 'systemd' : 'cgroupfs';
}

function remedy(containerd: Containerd, handler: Handler, driver: Driver): DriverRemedy {
  const wanted = driver === 'systemd';
  const ignored = wanted ? ignoredLine(containerd, handler) : undefined;
  const { path: owner, keys } = placeOf(containerd, 'runtime');
  const path = systemdCgroup(containerd, handler).source?.path ?? owner;
  const isLegacy = handler.type.value === LINUX_V1 && !handler.options;
  const target = isLegacy ? [...keys, 'systemd_cgroup'] : [...keys, ...handler.keys, 'options', 'SystemdCgroup'];
  const needsType = !handler.table && !containerd.traits.secondGeneration;
  const works = (after: Reading): boolean =>
    Boolean(after.defaultHandler?.type.value) &&
    systemdCgroup(after, after.defaultHandler ?? handler).value === wanted &&
    criFaults({ ...containerd, ...after }).length === 0;
  const stateVersion = (draft: Draft): Draft => draft.set(containerd.main.value, ['version'], ignored?.version ?? 2);
  const setOption = (draft: Draft): void => {
    if (needsType) draft.set(path, [...keys, ...handler.keys, 'runtime_type'], RUNC_V2);
    draft.set(path, target, wanted);
  };

  // Where the file has no version line, adding one also brings back its other settings.
  const byVersion = ignored?.version && !containerd.configVersion.source && provenEdit(containerd, stateVersion, works);
  const typeToo = needsType ? `, with runtime_type = "${RUNC_V2}" under [${dotted([...keys, ...handler.keys])}]` : '';
  const create =
    containerd.files.length === 0
      ? `Create ${path} with version = ${containerd.traits.secondGeneration ? 3 : 2}. `
      : '';
  const setIt = `${create}Set ${target.at(-1)} = ${wanted} under [${dotted(target.slice(0, -1))}] in ${path}${typeToo}`;
  return {
    path,
    note: ignored && `containerd ignores ${place(ignored.source)}, because ${ignored.reason}.`,
    evidence: [ignored?.source, containerd.files.length === 0 ? { path, text: 'does not exist' } : undefined],
    fix: `${byVersion ? `Put version = 2 at the top of ${containerd.main.value}` : setIt}, then restart containerd.`,
    commands: byVersion || provenEdit(containerd, setOption, works),
    lasting: { kubespray: `containerd_use_systemd_cgroup: ${wanted}` },
  };
}

interface IgnoredLine {
  source: Evidence;
  reason: string;
  version?: number;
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
  return unread
    ? { source, reason: unread.reason, version: unread.version }
    : { source, reason: misplacement(containerd, handler, keys) };
}

function misplacement(containerd: Containerd, handler: Handler, keys: readonly string[]): string {
  const [name = '', section] = [keys.at(-1), keys.slice(0, -1)];
  if (section.slice(2).join() !== [...handler.keys, 'options'].join()) {
    const isHandler = section.length === 6 && section[3] === 'runtimes' && section[5] === 'options';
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
