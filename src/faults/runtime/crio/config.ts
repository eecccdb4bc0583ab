import { type Fact, optional } from '../../../facts/fact.ts';
import { type ProgramFinder, programFinder } from '../../../facts/programs/finder.ts';
import { CRIO_FILE, type Crio, crioFiles } from '../../../facts/runtime/crio/config.ts';
import {
  builtInRuntimes,
  cgroupManager,
  defaultRuntime,
  handlerText,
  ociHandlers,
} from '../../../facts/runtime/crio/handlers.ts';
import { crioHas } from '../../../facts/runtime/crio/releases.ts';
import { crioStorage } from '../../../facts/runtime/crio/storage.ts';
import type { FileRefusal } from '../../../facts/runtime/file-refusal.ts';
import { type ConfigNode, textOf } from '../../../facts/runtime/syntax/node.ts';
import { compare } from '../../../facts/runtime/syntax/schema.ts';
import { mounts } from '../../../facts/system/mounts.ts';
import { place, type Sourced } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { listed } from '../../../model/text.ts';
import { imageNameProblem } from '../image-name.ts';
import { unmountedVolume } from '../late-mount.ts';
import { foreignAddresses } from '../listeners.ts';
import type { ConfigReview } from '../runtime-faults.ts';
import { badChoice, fileRefused, ignoredKeys, LOG_LEVELS, MOST_REPORTED, refusal, rewrite } from '../wording.ts';
import { crioStorageFaults, directoryFaults } from './disk.ts';
import { flagFaults } from './flags.ts';
import { badHooks, badValues } from './values.ts';

/** Names of files that nobody means to be read. */
const LEFTOVER = /(?:\.(?:bak|orig|old|swp|rpm\w+|dpkg-\w+|txt|md)|~|README)$/;

export const crioConfigReview: Fact<ConfigReview> = async ({ get }) => {
  const crio = await get(crioFiles);
  if (crio.refusal) return { faults: [refused(crio, crio.refusal)] };
  const [storage, table, finder] = await Promise.all([get(crioStorage), get(optional(mounts)), get(programFinder)]);
  const chosen = crio.handlers.get(defaultRuntime(crio).value);
  const faults = [
    ...badChoice('CRI-O', 'cgroup_manager', cgroupManager(crio), ['systemd', 'cgroupfs']),
    ...badChoice('CRI-O', 'log_level', crio.setting('runtime.log_level'), LOG_LEVELS),
    ...badChoice('CRI-O', 'image_volumes', crio.setting('image.image_volumes'), ['mkdir', 'bind', 'ignore']),
    ...badChoice('CRI-O', 'runtime_type', handlerText(chosen, 'runtime_type'), ['oci', 'vm', 'pod']),
    ...[flagFaults, undefinedDefault, conmonCgroup, badValues, badHooks, pauseImage].flatMap((rule) =>
      rule(crio, finder),
    ),
    ...(await get(foreignAddresses('CRI-O', tcpListeners(crio)))),
    ...directoryFaults(crio, table),
    ...crioStorageFaults(crio, storage, table),
    ...(await get(unmountedVolume('CRI-O', crio.launch, storage.root))),
    ...leftovers(crio),
    ...crio.files.flatMap(({ root }) => ignoredKeys('CRI-O', compare(root, CRIO_FILE).strays)).slice(0, MOST_REPORTED),
  ];
  return { faults };
};

function refused({ dropInDirectory }: Crio, why: FileRefusal): Problem {
  const problem = fileRefused('CRI-O', why);
  const path = why.kind === 'syntax' ? why.error.source.path : '';
  if (!path.startsWith(dropInDirectory) || !LEFTOVER.test(path)) return problem;
  return {
    ...problem,
    fix: `Move it out of ${dropInDirectory}: CRI-O reads every file there, whatever its name. Then restart CRI-O.`,
  };
}

function undefinedDefault(crio: Crio): Problem[] {
  const { value, source } = defaultRuntime(crio);
  const defined = [...new Set([...builtInRuntimes(crio), ...crio.handlers.keys()])];
  if (!source || defined.includes(value) || crio.option('runtimes')) return [];
  const reason = `default_runtime is "${value}", and no [crio.runtime.runtimes.${value}] table defines it`;
  return [
    refusal('CRI-O', `CRI-O's default runtime "${value}" is not defined`, reason, {
      cause: 'default-runtime-undefined',
      evidence: [source],
      fix: `Add [crio.runtime.runtimes.${value}] with its runtime_path to ${source.path}, or set default_runtime to ${listed(defined.slice(0, 10), 'or')}.`,
    }),
  ];
}

function conmonCgroup(crio: Crio, finder: ProgramFinder): Problem[] {
  const manager = cgroupManager(crio);
  const shared = crio.setting('runtime.conmon_cgroup', 'system.slice');
  const hasOwn = crioHas(crio, 'hasMonitorKeys') !== false;
  const own = (table: ConfigNode | undefined): Sourced<string> => handlerText(table, 'monitor_cgroup', 'system.slice');
  const isShared = !hasOwn || Boolean(shared.source && shared.value);
  const cgroups = isShared ? [shared] : ociHandlers(crio, finder).map(([, table]) => own(table));
  const bad = cgroups.find(({ value }) => refusesConmonCgroup(crio, manager.value, value));
  if (!bad) return [];
  const key = isShared || !bad.source ? 'conmon_cgroup' : 'monitor_cgroup';
  const wanted = manager.value === 'systemd' ? '"pod" or a systemd slice' : '"pod"';
  const found = bad.source ? `it is "${bad.value}"` : 'unset or empty it becomes system.slice';
  const where = bad.source ?? shared.source;
  return [
    refusal(
      'CRI-O',
      `CRI-O's ${key} does not fit ${manager.value}`,
      `with cgroup_manager = "${manager.value}", ${key} must be ${wanted}, and ${found}`,
      {
        cause: 'conmon-cgroup-invalid',
        evidence: [where, manager.source],
        fix: {
          text: `Set ${key} = "pod" in ${where ? place(where) : `[crio.runtime] of a file in ${crio.dropInDirectory}`}, then restart CRI-O.`,
          steps: rewrite(bad.source, `"${bad.value}"`, '"pod"'),
          setting: { key: `crio.${key}`, value: '"pod"' },
        },
      },
    ),
  ];
}

function refusesConmonCgroup(crio: Crio, manager: string, cgroup: string): boolean {
  if (cgroup === 'pod') return false;
  if (manager === 'systemd') return !cgroup.endsWith('.slice');
  if (manager !== 'cgroupfs' || cgroup === '' || crioHas(crio, 'refusesSliceUnderCgroupfs') === false) return false;
  return cgroup !== 'system.slice' || crioHas(crio, 'dropsDefaultSliceUnderCgroupfs') === false;
}

/** The settings that make it listen on TCP. */
function tcpListeners({ field, option }: Crio): [string, Sourced<string>][] {
  const hasMetrics = field('metrics', 'enable_metrics')?.value === true && !option('enable-metrics');
  return [
    ['stream_address', option('stream-address') ?? textOf(field('api', 'stream_address'))],
    ['metrics_host', hasMetrics ? (option('metrics-host') ?? textOf(field('metrics', 'metrics_host'))) : { value: '' }],
  ];
}

function pauseImage({ setting }: Crio): Problem[] {
  const { value, source } = setting('image.pause_image');
  // Old releases take a transport before the name.
  const problem = source && imageNameProblem(value.replace(/^docker:\/\//, ''));
  if (!problem) return [];
  return [
    {
      cause: 'pause-image-name-invalid',
      stops: 'pods',
      summary: 'pause_image is not a valid image name',
      message: `No pod will start, because the name in pause_image ${problem}.`,
      evidence: [source],
      fix: `Write it in ${place(source)} as HOST/PATH:TAG, then restart CRI-O.`,
    },
  ];
}

function leftovers({ files, dropInDirectory }: Crio): Problem[] {
  return files
    .filter(({ path, root }) => path.startsWith(dropInDirectory) && LEFTOVER.test(path) && root.entries?.size)
    .slice(0, MOST_REPORTED)
    .map(({ path }) => ({
      cause: 'crio-reads-leftover',
      summary: `CRI-O also reads ${path}`,
      message: `CRI-O reads every file in ${dropInDirectory}, whatever its name, so this one overrides those that sort before it.`,
      evidence: [{ path }],
      fix: `Move it out of ${dropInDirectory}.`,
    }));
}
