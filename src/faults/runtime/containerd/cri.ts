import { posix } from 'node:path';
import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import { disabledAt, LINUX_V1, type LoadedConfig, RUNC_V2 } from '../../../facts/runtime/containerd/loaded.ts';
import { pluginTables } from '../../../facts/runtime/containerd/plugins.ts';
import { longId, PLUGINS } from '../../../facts/runtime/containerd/releases.ts';
import { parseJson } from '../../../facts/runtime/syntax/json.ts';
import { at, type ConfigNode, dotted, entriesOf, textOf, textsOf } from '../../../facts/runtime/syntax/node.ts';
import { parseDuration } from '../../../facts/syntax/go-values.ts';
import { ifCaptured } from '../../../host/host.ts';
import { place } from '../../../model/evidence.ts';
import { type Fix, replaceLine } from '../../../model/fix.ts';
import type { Problem } from '../../../model/problem.ts';
import { listed } from '../../../model/text.ts';
import { atLeast, parseVersion } from '../../../model/version.ts';
import type { Details } from '../wording.ts';
import { MOST_REPORTED } from '../wording.ts';
import { type Change, configFix, placeOf, setDriver, setKey } from './edits.ts';

/** `reason` completes "... because". */
export function withoutCri(summary: string, reason: string, rest: Details): Problem {
  const message = `containerd will run without its CRI plugin, because ${reason}. The kubelet then exits with "unknown service".`;
  return { stops: 'kubelet', summary, message, ...rest };
}

/** A CRI plugin that comes back on cgroupfs under a kubelet on systemd would be the next fault, so this mends that too. */
function criFix(
  containerd: Containerd,
  wantsSystemd: boolean,
  change: Change,
  works: (after: LoadedConfig) => boolean,
): Fix {
  const likeKubelet: Change = (draft, before) => {
    const order = wantsSystemd ? setDriver(true)(draft, before) : undefined;
    return order && `${order}, as the kubelet uses the systemd cgroup driver`;
  };
  return configFix(containerd, [change, likeKubelet], works);
}

/** What keeps the CRI plugin from loading while the daemon stays up. */
export function criFaults(containerd: Containerd, wantsSystemd = false): Problem[] {
  const disabled = disabledCri(containerd, wantsSystemd);
  if (disabled) return [disabled];
  return [
    undefinedDefault,
    legacyKeys,
    registryConflict,
    binDirConflict,
    badDurations,
    allDevicesAlone,
    badBaseSpecs,
    oldKernel,
  ].flatMap((rule) => rule(containerd, wantsSystemd));
}

function disabledCri(containerd: Containerd, wantsSystemd: boolean): Problem | undefined {
  const ids: string[] = containerd.traits.secondGeneration
    ? [PLUGINS.cri, PLUGINS.runtime, PLUGINS.images]
    : [PLUGINS.cri];
  const source = disabledAt(containerd, ...ids);
  if (!source) return undefined;
  const list = containerd.field(containerd.files.find(({ path }) => path === source.path)?.root, 'disabled_plugins');
  const rest = textsOf(list).flatMap(({ value }) => (ids.includes(longId(value)) ? [] : [value]));
  const enable: Change = (draft) => {
    draft.set(source.path, ['disabled_plugins'], rest);
    return `Take cri out of disabled_plugins in ${place(source)}`;
  };
  const reason = "disabled_plugins lists cri, as the file in Docker's containerd.io package does";
  return withoutCri("containerd's cri plugin is disabled", reason, {
    cause: 'cri-not-served',
    evidence: [source],
    fix: criFix(containerd, wantsSystemd, enable, (after) => !disabledAt(after, ...ids)),
  });
}

function undefinedDefault(containerd: Containerd, wantsSystemd: boolean): Problem[] {
  const { defaultHandler, defaultName, handlers, field, runtime } = containerd;
  if (defaultHandler) return [];
  const { path, keys } = placeOf(containerd, 'runtime');
  const name = defaultName.value || 'runc';
  const defined = handlers.size > 0 ? `only ${listed([...handlers.keys()].slice(0, 10))}` : 'none';
  const dropped =
    name === 'runc' && defaultName.value ? ' (on containerd 1.x a runtimes table drops the built-in runc)' : '';
  const reason = `default_runtime_name is "${defaultName.value}", and the config defines ${defined}${dropped}`;
  const table = ['containerd', 'runtimes', name];
  const define = setKey('runtime', [...table, 'runtime_type'], RUNC_V2);
  // Any other name needs a program or a type that only the operator knows.
  const fix =
    defaultName.value === 'runc'
      ? criFix(containerd, wantsSystemd, define, (after) => after.defaultHandler !== undefined)
      : {
          text: `Add [${dotted([...keys, ...table])}] with runtime_type = "${RUNC_V2}" to ${path}. Then restart containerd.`,
        };
  return [
    withoutCri(`containerd's default runtime "${defaultName.value}" is not defined`, reason, {
      evidence: [defaultName.source, field(runtime, 'containerd', 'runtimes')?.source],
      cause: 'default-runtime-undefined',
      fix: { ...fix, alternatives: ['Have default_runtime_name name a runtime that is defined.'] },
    }),
  ];
}

function legacyKeys(containerd: Containerd, wantsSystemd: boolean): Problem[] {
  const { traits, field, runtime, defaultHandler, handlers } = containerd;
  if (traits.secondGeneration || !defaultHandler) return [];
  const uses: [string, ConfigNode | undefined, string, string][] = [
    ['systemd_cgroup', field(runtime, 'systemd_cgroup'), defaultHandler.type.value, 'SystemdCgroup'],
    ['no_pivot', field(runtime, 'containerd', 'no_pivot'), defaultHandler.type.value, 'NoPivotRoot'],
    ...[...handlers.values()].flatMap(({ table, type }): typeof uses => [
      ['runtime_engine', field(table, 'runtime_engine'), type.value, 'BinaryName'],
      ['runtime_root', field(table, 'runtime_root'), type.value, 'Root'],
    ]),
  ];
  const refused = uses.filter(([, node, type]) => node?.value && type !== LINUX_V1);
  return refused.slice(0, MOST_REPORTED).flatMap(([key, node, , option]) => {
    if (!node) return [];
    const drop: Change = (draft) => {
      draft.steps.push(replaceLine(node.source));
      return `Remove ${key} from ${place(node.source)}. The setting that does its job is ${option}, in the runtime's options table`;
    };
    return withoutCri(`${key} stops containerd's cri plugin`, `${key} only works for the old runtime ${LINUX_V1}`, {
      evidence: [node.source],
      cause: key === 'systemd_cgroup' ? 'systemd-cgroup-key-refused' : 'cri-plugin-fails',
      // Without a lead, its line holds more than that key.
      fix: criFix(containerd, wantsSystemd, drop, () => node.lead !== undefined),
    });
  });
}

function registryConflict({ traits, field, images }: Containerd): Problem[] {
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
        cause: 'registry-config-path-conflict',
        evidence: [inline.source, configPath?.source],
        fix: `Keep one. Either set config_path = "" ${configPath ? `in ${place(configPath.source)}` : 'in the registry table'}, or move each ${key} table to ${textOf(configPath, '/etc/containerd/certs.d').value}/REGISTRY/hosts.toml. Then restart containerd.`,
      },
    ),
  ];
}

function binDirConflict({ traits, field, runtime, files }: Containerd): Problem[] {
  const [one, several] = [field(runtime, 'cni', 'bin_dir'), field(runtime, 'cni', 'bin_dirs')];
  const directories = textsOf(several).map(({ value }) => value);
  // A list that equals the default gives way. Debian's default adds its own directory.
  const mayBeDefault = directories.every((directory) => directory === '/opt/cni/bin' || directory === '/usr/lib/cni');
  // Migration folds the bin_dir of the old CRI table into bin_dirs.
  const isMigrated = files
    .flatMap((file) => pluginTables(file, traits))
    .some(([name, table]) => longId(name) === PLUGINS.cri && field(table, 'cni', 'bin_dir') === one);
  if (!traits.hasBinDirs || !one?.value || mayBeDefault || isMigrated || one.source.path !== several?.source.path)
    return [];
  return [
    withoutCri('cni bin_dir and bin_dirs are both set', 'cni.bin_dir and cni.bin_dirs cannot be set at the same time', {
      cause: 'cri-plugin-fails',
      evidence: [one.source, several.source],
      fix: `Remove bin_dir from ${place(one.source)}, and list its directory in bin_dirs. Then restart containerd.`,
    }),
  ];
}

function badDurations({ field, runtime, images, tables }: Containerd): Problem[] {
  const durations = {
    stream_idle_timeout: tables.get(PLUGINS.cri),
    image_pull_progress_timeout: images,
    drain_exec_sync_io_timeout: runtime,
  };
  return Object.entries(durations).flatMap(([key, parent]) => {
    const { value, source } = textOf(field(parent, key));
    if (!source || parseDuration(value) !== undefined) return [];
    return withoutCri(`${key} is not a duration`, `${key} is "${value}", which is not a duration`, {
      cause: 'cri-plugin-fails',
      evidence: [source],
      fix: `Give it a unit in ${place(source)}, as in "5m0s".`,
    });
  });
}

function allDevicesAlone({ traits, field, handlers }: Containerd): Problem[] {
  const partner = 'privileged_without_host_devices';
  const key = `${partner}_all_devices_allowed`;
  return [...handlers.values()].flatMap(({ table }) => {
    const node = field(table, key);
    if (!traits.hasKeysOf17 || !node?.value || field(table, partner)?.value) return [];
    return withoutCri(`${key} is set alone`, `${key} needs ${partner} = true`, {
      cause: 'cri-plugin-fails',
      evidence: [node.source],
      fix: `Set ${partner} = true beside ${place(node.source)}, or remove that line. Then restart containerd.`,
    });
  });
}

function badBaseSpecs({ host, field, handlers }: Containerd): Problem[] {
  return [...handlers.values()].flatMap(({ table }) => {
    const { value, source } = textOf(field(table, 'base_runtime_spec'));
    const path = posix.resolve('/', value);
    const file = source && ifCaptured(() => host.read(path));
    if (!file) return [];
    const error = file.text === undefined ? undefined : parseJson(path, file.text, 'first').error;
    const problem = file.text === undefined ? file.problem : error && `is not JSON: ${error.reason}`;
    if (!problem) return [];
    return withoutCri(`the base_runtime_spec ${path} is unusable`, `its base_runtime_spec, ${path}, ${problem}`, {
      cause: 'base-runtime-spec-unreadable',
      evidence: [source, { path }],
      fix: `Write it again with "ctr oci spec > ${path}", or remove base_runtime_spec from ${place(source)}.`,
    });
  });
}

function oldKernel({ host, traits, field, runtime, main }: Containerd): Problem[] {
  const keys = ['enable_unprivileged_ports', 'enable_unprivileged_icmp'];
  if (!traits.secondGeneration || keys.every((key) => field(runtime, key)?.value === false)) return [];
  const kernel = parseVersion(ifCaptured(() => host.read('/proc/sys/kernel/osrelease').text) ?? '');
  if (!kernel || atLeast(kernel, '4.11')) return [];
  return [
    withoutCri(
      'the kernel is too old for the defaults of containerd 2',
      `${listed(keys)} need Linux 4.11, and this is ${kernel.text}`,
      {
        cause: 'cri-plugin-fails',
        evidence: [{ path: main.value }],
        fix: `Set both to false under [${dotted(['plugins', PLUGINS.runtime])}] in ${main.value}, or upgrade the kernel.`,
      },
    ),
  ];
}
