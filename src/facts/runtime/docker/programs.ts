import { atLeast } from '../../../model/version.ts';
import { type Fact, optional } from '../../fact.ts';
import { programFinder } from '../../programs/finder.ts';
import type { NeededProgram } from '../../programs/needed.ts';
import { containerdReadings } from '../containerd/config.ts';
import { optFolder } from '../containerd/search.ts';
import { at, textOf } from '../syntax/node.ts';
import { dockerConfig } from './config.ts';

export const dockerPrograms: Fact<NeededProgram[]> = async ({ get }) => {
  const [docker, finder, containerd] = await Promise.all([
    get(dockerConfig),
    get(programFinder),
    get(optional(containerdReadings)),
  ]);
  // Older releases name their helpers by distribution, such as docker-runc-current.
  if (docker.version && !atLeast(docker.version, '18.09')) return [];
  // It is containerd that runs them, be it Docker's child or a service of its own.
  const service = containerd?.[0];
  const folders = [
    ...new Set([
      ...docker.launch.path.value,
      (service && optFolder(service)) ?? '/opt/containerd/bin',
      ...(service?.launch.path.value ?? []),
    ]),
  ];
  const name = docker.values('default-runtime').at(-1)?.value ?? 'runc';
  const byFlag = docker.values('runtimes').findLast(({ value }) => value.startsWith(`${name}=`));
  const { value, source } = byFlag
    ? { ...byFlag, value: byFlag.value.slice(name.length + 1) }
    : textOf(at(docker.root, ['runtimes', name, 'path']), name === 'runc' ? name : '');
  if (!value) return [];
  const program = finder.find(value, folders);
  const oldName = program.fault && !source && !docker.version ? finder.find('docker-runc', folders) : undefined;
  return [{ program: oldName && !oldName.fault ? oldName : program, source, neededBy: 'Docker', effect: 'pods' }];
};
