import { Broken } from '../../../model/errors.ts';
import { type Evidence, place, type Sourced } from '../../../model/evidence.ts';
import type { Driver, DriverRemedy, RuntimeDriver } from '../driver-side.ts';
import { Draft } from '../syntax/draft.ts';
import { descendants } from '../syntax/node.ts';
import type { Crio } from './config.ts';
import { crioHas } from './releases.ts';

export function cgroupManager(crio: Crio): Sourced<string> {
  return crio.setting('runtime.cgroup_manager', crioHas(crio, 'defaultsToCgroupfs') ? 'cgroupfs' : 'systemd');
}

export function crioDriver(crio: Crio): RuntimeDriver {
  const { value, source } = cgroupManager(crio);
  if (value !== 'systemd' && value !== 'cgroupfs')
    throw new Broken('runtime-config', "CRI-O's cgroup_manager is not valid");
  return {
    value,
    source,
    origin: source ? `cgroup_manager, set in ${source.path}` : 'the default of cgroup_manager',
    reported: crioHas(crio, 'reportsDriver') === false ? undefined : value,
    remedy: (driver) => remedy(crio, driver),
  };
}

function remedy(crio: Crio, driver: Driver): DriverRemedy {
  const keys = ['crio', 'runtime', 'cgroup_manager'];
  const { source } = cgroupManager(crio);
  const path = source?.path ?? `${crio.dropInFolder}/99-cgroup-manager.conf`;
  const option = crio.option('cgroup-manager');
  const setting = option ? `--cgroup-manager or CONTAINER_CGROUP_MANAGER to ${driver}` : `cgroup_manager = "${driver}"`;
  const isEditable = !option && (!source || crio.field('runtime', 'cgroup_manager')?.lead !== undefined);
  const draft = new Draft(crio.host);
  if (isEditable) draft.set(path, keys, driver);
  return {
    path,
    ...lineWithoutEffect(crio, driver, source),
    fix: `Set ${setting} in ${source ? place(source) : `${path}, under [crio.runtime]`}, then ${option ? 'run systemctl daemon-reload and ' : ''}restart CRI-O.`,
    commands: isEditable ? [...draft.commands, `systemctl restart ${crio.launch.unit.name}`] : undefined,
    lasting: { kubespray: `crio_cgroup_manager: ${driver}` },
  };
}

function lineWithoutEffect(
  { files }: Crio,
  driver: Driver,
  winner?: Evidence,
): Pick<DriverRemedy, 'note' | 'evidence'> {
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
