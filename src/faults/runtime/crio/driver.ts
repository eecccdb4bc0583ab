import type { Fact } from '../../../facts/fact.ts';
import { type Crio, crioConfig } from '../../../facts/runtime/crio/config.ts';
import { cgroupManager } from '../../../facts/runtime/crio/handlers.ts';
import type { Driver } from '../../../facts/runtime/runtime.ts';
import { descendants } from '../../../facts/runtime/syntax/node.ts';
import { type Evidence, place } from '../../../model/evidence.ts';
import { type Fix, restart } from '../../../model/fix.ts';
import type { DriverChange, DriverReview } from '../runtime-faults.ts';
import { TomlDraft } from '../toml-draft.ts';

export const crioDriverReview: Fact<DriverReview> = async ({ get }) => {
  const crio = await get(crioConfig);
  const { source } = cgroupManager(crio);
  return {
    origin: source ? `cgroup_manager, set in ${source.path}` : 'the default of cgroup_manager',
    change: (driver) => ({ fix: driverFix(crio, driver), ...lineWithoutEffect(crio, driver, source) }),
  };
};

function driverFix(crio: Crio, driver: Driver): Fix {
  const { source } = cgroupManager(crio);
  const file = source?.path ?? `${crio.dropInDirectory}/99-cgroup-manager.conf`;
  const option = crio.option('cgroup-manager');
  const setting = option ? `--cgroup-manager or CONTAINER_CGROUP_MANAGER to ${driver}` : `cgroup_manager = "${driver}"`;
  const isEditable = !option && (!source || crio.field('runtime', 'cgroup_manager')?.lead !== undefined);
  const draft = new TomlDraft(crio.host);
  if (isEditable) draft.set(file, ['crio', 'runtime', 'cgroup_manager'], driver);
  return {
    text: `Set ${setting} in ${source ? place(source) : `${file}, under [crio.runtime]`}, then ${option ? 'run systemctl daemon-reload and ' : ''}restart CRI-O.`,
    steps: isEditable ? [...draft.steps, restart(crio.launch.unit.name)] : undefined,
    file,
    setting: { key: 'crio.cgroup_manager', value: driver },
  };
}

function lineWithoutEffect({ files }: Crio, driver: Driver, winner?: Evidence): Omit<DriverChange, 'fix'> {
  const [keys, node] =
    files
      .flatMap(({ root }) => [...descendants(root)])
      .findLast(
        ([path, { value }]) => value === driver && /^cgroup[-_]?(?:manager|driver)$/i.test(path.at(-1) ?? ''),
      ) ?? [];
  if (!keys || !node) return {};
  const isInPlace = keys.join('.').toLowerCase() === 'crio.runtime.cgroup_manager';
  const reason =
    isInPlace && winner ? `${place(winner)} overrides it` : 'CRI-O reads only cgroup_manager under [crio.runtime]';
  return { note: `${place(node.source)} says ${driver}, but ${reason}.`, evidence: [node.source] };
}
