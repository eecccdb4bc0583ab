import { posix } from 'node:path';
import { exists, ifCaptured } from '../../../host/host.ts';
import { atLeast } from '../../../model/version.ts';
import { type Fact, optional } from '../../fact.ts';
import { type Program, programFinder } from '../../programs/finder.ts';
import type { NeededProgram } from '../../programs/needed.ts';
import { type Containerd, containerdReadings } from '../containerd/config.ts';
import { optFolder } from '../containerd/search.ts';
import { RUNTIMES, unlessInstalledFirst } from '../daemon.ts';
import { at, textOf } from '../syntax/node.ts';
import { type Docker, dockerConfig } from './config.ts';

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
  const find = (program: string): Program => unlessInstalledFirst(docker.launch, finder.find(program, folders));
  const helpers = docker.version ? helperPrograms(docker, service, find) : [];
  if (!value) return helpers;
  const program = find(value);
  const oldName = program.fault && !source && !docker.version ? find('docker-runc') : undefined;
  return [
    ...helpers,
    { program: oldName && !oldName.fault ? oldName : program, source, neededBy: 'Docker', effect: 'pods' },
  ];
};

/** Docker picks among them by its release and the host's cgroups, so only a host with none is surely at fault. */
const SHIMS = ['containerd-shim-runc-v2', 'containerd-shim-runc-v1', 'containerd-shim'];

function helperPrograms(
  docker: Docker,
  service: Containerd | undefined,
  find: (name: string) => Program,
): NeededProgram[] {
  const hasSocket =
    docker.values('containerd').length > 0 || ifCaptured(() => exists(docker.host, RUNTIMES.containerd.socket));
  // A containerd of which we know only the socket may have its shim anywhere.
  if (hasSocket && !service) return [];
  // Without a containerd that runs as a service, dockerd starts one of its own.
  const own = service ? undefined : find('containerd');
  if (own?.fault) return [{ program: own, neededBy: 'Docker', effect: 'kubelet' }];
  const beside = posix.dirname((own ?? service?.launch.program)?.realPath ?? '/');
  const isAbsent = (shim: string): boolean =>
    [shim, `${beside}/${shim}`].every((one) => find(one).fault?.kind === 'missing');
  if (!SHIMS.every(isAbsent)) return [];
  const isOld = docker.version && !atLeast(docker.version, '20.10');
  return [{ program: find(isOld ? 'containerd-shim' : 'containerd-shim-runc-v2'), neededBy: 'Docker', effect: 'pods' }];
}
