import type { Sourced } from '../../../model/evidence.ts';
import type { ProgramFinder } from '../../programs/finder.ts';
import { unlessInstalledFirst } from '../daemon.ts';
import { anyCase, at, type ConfigNode, textOf } from '../syntax/node.ts';
import type { Crio } from './config.ts';
import { crioHas } from './releases.ts';

/** The runtimes that need no table. Both where the version is not known. */
export function builtInRuntimes(crio: Crio): string[] {
  const crun = crioHas(crio, 'defaultsToCrun');
  return crun === undefined ? ['runc', 'crun'] : [crun ? 'crun' : 'runc'];
}

export function defaultRuntime(crio: Crio): Sourced<string> {
  const chosen = crio.setting('runtime.default_runtime');
  return chosen.value ? chosen : { value: builtInRuntimes(crio)[0] ?? 'runc' };
}

export function handlerText(handler: ConfigNode | undefined, key: string, otherwise = ''): Sourced<string> {
  return textOf(at(handler, [key], anyCase), otherwise);
}

/** The runtimes that conmon watches, the built-in default included. CRI-O drops a spare one that is not installed. */
export function ociHandlers(crio: Crio, finder: ProgramFinder): [string, ConfigNode | undefined][] {
  const all = new Map<string, ConfigNode | undefined>([[defaultRuntime(crio).value, undefined], ...crio.handlers]);
  const isKept = (name: string, table: ConfigNode | undefined): boolean =>
    name === defaultRuntime(crio).value ||
    !unlessInstalledFirst(
      crio.launch,
      finder.find(handlerText(table, 'runtime_path', name).value, crio.launch.path.value),
    ).fault;
  return [...all].filter(
    ([name, table]) => handlerText(table, 'runtime_type', 'oci').value === 'oci' && isKept(name, table),
  );
}

export function cgroupManager(crio: Crio): Sourced<string> {
  return crio.setting('runtime.cgroup_manager', crioHas(crio, 'defaultsToCgroupfs') ? 'cgroupfs' : 'systemd');
}
