import { posix } from 'node:path';
import { ifCaptured } from '../../../host/host.ts';
import { place } from '../../../model/evidence.ts';
import { listed } from '../../../model/text.ts';
import { atLeast, parseVersion } from '../../../model/version.ts';
import { parseDuration } from '../../syntax/go-values.ts';
import type { Fault } from '../fault.ts';
import { parseJson } from '../syntax/json.ts';
import { at, dotted, entriesOf, type Node, textOf, textsOf } from '../syntax/node.ts';
import type { Containerd } from './config.ts';
import { placeOf, type Repair, repairOfCri } from './edits.ts';
import { disabledAt, LINUX_V1, RUNC_V2 } from './reading.ts';
import { longId, PLUGINS } from './releases.ts';

/** `reason` completes "... because". */
export function withoutCri(summary: string, reason: string, rest: Omit<Fault, 'summary' | 'message'>): Fault {
  const message = `containerd will run without its CRI plugin, because ${reason}. The kubelet then exits with "unknown service".`;
  return { stops: 'cri', summary, message, ...rest };
}

/** What keeps the CRI plugin from loading while the daemon stays up. */
export function criFaults(containerd: Containerd, wantsSystemd = false): Fault[] {
  const disabled = disabledCri(containerd, wantsSystemd);
  if (disabled) return [disabled];
  return [
    undefinedDefault,
    legacyKeys,
    registryConflict,
    binDirConflict,
    badDurations,
    badBaseSpecs,
    oldKernel,
  ].flatMap((rule) => rule(containerd, wantsSystemd));
}

function disabledCri(containerd: Containerd, wantsSystemd: boolean): Fault | undefined {
  const ids: string[] = containerd.traits.secondGeneration
    ? [PLUGINS.cri, PLUGINS.runtime, PLUGINS.images]
    : [PLUGINS.cri];
  const source = disabledAt(containerd, ...ids);
  if (!source) return undefined;
  const list = containerd.field(containerd.files.find(({ path }) => path === source.path)?.root, 'disabled_plugins');
  const rest = textsOf(list).flatMap(({ value }) => (ids.includes(longId(value)) ? [] : [value]));
  const repair: Repair = {
    fix: `Take cri out of disabled_plugins in ${place(source)}.`,
    edit: (draft) => draft.set(source.path, ['disabled_plugins'], rest),
    works: (after) => !disabledAt(after, ...ids),
  };
  const reason = "disabled_plugins lists cri, as the file in Docker's containerd.io package does";
  return withoutCri("containerd's cri plugin is disabled", reason, {
    evidence: [source],
    ...repairOfCri(containerd, repair, wantsSystemd),
  });
}

function undefinedDefault(containerd: Containerd, wantsSystemd: boolean): Fault[] {
  const { defaultHandler, defaultName, handlers, field, runtime } = containerd;
  if (defaultHandler) return [];
  const { path, keys } = placeOf(containerd, 'runtime');
  const name = defaultName.value || 'runc';
  const defined = handlers.size > 0 ? `only ${listed([...handlers.keys()].slice(0, 10))}` : 'none';
  const dropped =
    name === 'runc' && defaultName.value ? ' (on containerd 1.x a runtimes table drops the built-in runc)' : '';
  const reason = `default_runtime_name is "${defaultName.value}", and the config defines ${defined}${dropped}`;
  const table = [...keys, 'containerd', 'runtimes', name];
  const repair: Repair = {
    fix: `Add [${dotted(table)}] with runtime_type = "${RUNC_V2}" to ${path}, unless default_runtime_name should name a runtime that is defined.`,
    edit: (draft) => draft.set(path, [...table, 'runtime_type'], RUNC_V2),
    works: (after) => after.defaultHandler !== undefined,
  };
  return [
    withoutCri(`containerd's default runtime "${defaultName.value}" is not defined`, reason, {
      evidence: [defaultName.source, field(runtime, 'containerd', 'runtimes')?.source],
      // Any other name needs a program or a type that only the operator knows.
      ...(defaultName.value === 'runc'
        ? repairOfCri(containerd, repair, wantsSystemd)
        : { fix: `${repair.fix} Then restart containerd.` }),
    }),
  ];
}

function legacyKeys(containerd: Containerd, wantsSystemd: boolean): Fault[] {
  const { traits, field, runtime, defaultHandler, handlers } = containerd;
  if (traits.secondGeneration || !defaultHandler) return [];
  const uses: [string, Node | undefined, string, string][] = [
    ['systemd_cgroup', field(runtime, 'systemd_cgroup'), defaultHandler.type.value, 'SystemdCgroup'],
    ['no_pivot', field(runtime, 'containerd', 'no_pivot'), defaultHandler.type.value, 'NoPivotRoot'],
    ...[...handlers.values()].flatMap(({ table, type }): typeof uses => [
      ['runtime_engine', field(table, 'runtime_engine'), type.value, 'BinaryName'],
      ['runtime_root', field(table, 'runtime_root'), type.value, 'Root'],
    ]),
  ];
  return uses.flatMap(([key, node, type, option]) => {
    if (!node?.value || type === LINUX_V1) return [];
    const repair: Repair = {
      fix: `Remove ${key} from ${place(node.source)}. The setting that does its job is ${option}, in the runtime's options table.`,
      edit: (draft) => draft.remove(node.source),
      // Otherwise its line holds more than that key.
      works: () => node.lead !== undefined,
    };
    return withoutCri(`${key} stops containerd's cri plugin`, `${key} only works for the old runtime ${LINUX_V1}`, {
      evidence: [node.source],
      ...repairOfCri(containerd, repair, wantsSystemd),
    });
  });
}

function registryConflict({ traits, field, images }: Containerd): Fault[] {
  const registry = field(images, 'registry');
  const configPath = field(registry, 'config_path');
  if (configPath ? !configPath.value : !traits.defaultsConfigPath) return [];
  const mirror = entriesOf(field(registry, 'mirrors'))[0]?.[1];
  const configs = traits.secondGeneration ? [] : entriesOf(field(registry, 'configs'));
  const inline = mirror ?? configs.map(([, config]) => at(config, ['tls'])).find(Boolean);
  if (!inline) return [];
  const key = mirror ? 'mirrors' : 'configs.tls';
  const which = configPath ? '' : ', which this release sets by default';
  return [
    withoutCri(
      `registry ${key} and config_path are both set`,
      `registry.${key} cannot be set together with config_path${which}`,
      {
        evidence: [inline.source, configPath?.source],
        fix: `Keep one. Either set config_path = "" ${configPath ? `in ${place(configPath.source)}` : 'in the registry table'}, or move each ${key} table to ${textOf(configPath, '/etc/containerd/certs.d').value}/REGISTRY/hosts.toml. Then restart containerd.`,
      },
    ),
  ];
}

function binDirConflict({ traits, field, runtime }: Containerd): Fault[] {
  const [one, several] = [field(runtime, 'cni', 'bin_dir'), field(runtime, 'cni', 'bin_dirs')];
  const folders = textsOf(several).map(({ value }) => value);
  // A list that equals the default gives way. Debian's default adds its own folder.
  const mayBeDefault = folders.every((folder) => folder === '/opt/cni/bin' || folder === '/usr/lib/cni');
  if (!traits.hasBinDirs || !one?.value || mayBeDefault || one.source.path !== several?.source.path) return [];
  return [
    withoutCri('cni bin_dir and bin_dirs are both set', 'cni.bin_dir and cni.bin_dirs cannot be set at the same time', {
      evidence: [one.source, several.source],
      fix: `Remove bin_dir from ${place(one.source)}, and list its folder in bin_dirs. Then restart containerd.`,
    }),
  ];
}

function badDurations({ field, runtime, images, tables }: Containerd): Fault[] {
  const durations = {
    stream_idle_timeout: tables.get(PLUGINS.cri),
    image_pull_progress_timeout: images,
    drain_exec_sync_io_timeout: runtime,
  };
  return Object.entries(durations).flatMap(([key, parent]) => {
    const { value, source } = textOf(field(parent, key));
    if (!source || parseDuration(value) !== undefined) return [];
    return withoutCri(`${key} is not a duration`, `${key} is "${value}", which is not a duration`, {
      evidence: [source],
      fix: `Give it a unit in ${place(source)}, as in "5m0s".`,
    });
  });
}

function badBaseSpecs({ host, field, handlers }: Containerd): Fault[] {
  return [...handlers.values()].flatMap(({ table }) => {
    const { value, source } = textOf(field(table, 'base_runtime_spec'));
    const path = posix.resolve('/', value);
    const file = source && ifCaptured(() => host.read(path));
    if (!file) return [];
    const error = file.text === undefined ? undefined : parseJson(path, file.text, 'first').error;
    const problem = file.text === undefined ? file.problem : error && `is not JSON: ${error.reason}`;
    if (!problem) return [];
    return withoutCri(`the base_runtime_spec ${path} is unusable`, `its base_runtime_spec, ${path}, ${problem}`, {
      evidence: [source, { path }],
      fix: `Write it again with "ctr oci spec > ${path}", or remove base_runtime_spec from ${place(source)}.`,
    });
  });
}

function oldKernel({ host, traits, field, runtime, main }: Containerd): Fault[] {
  const keys = ['enable_unprivileged_ports', 'enable_unprivileged_icmp'];
  if (!traits.secondGeneration || keys.every((key) => field(runtime, key)?.value === false)) return [];
  const kernel = parseVersion(ifCaptured(() => host.read('/proc/sys/kernel/osrelease').text) ?? '');
  if (!kernel || atLeast(kernel, '4.11')) return [];
  return [
    withoutCri(
      'the kernel is too old for the defaults of containerd 2',
      `${listed(keys)} need Linux 4.11, and this is ${kernel.text}`,
      {
        evidence: [{ path: main.value }],
        fix: `Set both to false under [${dotted(['plugins', PLUGINS.runtime])}] in ${main.value}, or upgrade the kernel.`,
      },
    ),
  ];
}
