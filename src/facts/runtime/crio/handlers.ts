import type { Sourced } from '../../../model/evidence.ts';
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

/** The runtimes that conmon watches, the built-in default included. */
export function ociHandlers(crio: Crio): [string, ConfigNode | undefined][] {
  const all = new Map<string, ConfigNode | undefined>([[defaultRuntime(crio).value, undefined], ...crio.handlers]);
  return [...all].filter(([, table]) => handlerText(table, 'runtime_type', 'oci').value === 'oci');
}

export function cgroupManager(crio: Crio): Sourced<string> {
  return crio.setting('runtime.cgroup_manager', crioHas(crio, 'defaultsToCgroupfs') ? 'cgroupfs' : 'systemd');
}
