import { posix } from 'node:path';
import { type Fact, optional } from '../../../facts/fact.ts';
import { type Program, programFinder } from '../../../facts/programs/finder.ts';
import { type Containerd, containerdConfigs } from '../../../facts/runtime/containerd/config.ts';
import { CONTAINERD } from '../../../facts/runtime/containerd/daemon.ts';
import { optDirectory } from '../../../facts/runtime/containerd/search.ts';
import { unlessInstalledFirst } from '../../../facts/runtime/daemon.ts';
import { type Docker, dockerConfig } from '../../../facts/runtime/docker/config.ts';
import { dockerHas } from '../../../facts/runtime/docker/releases.ts';
import { brokenDelegates } from '../../../facts/runtime/oci-wrapper.ts';
import { at, textOf } from '../../../facts/runtime/syntax/node.ts';
import { exists, ifCaptured } from '../../../host/host.ts';
import type { NeededProgram } from '../../programs/needed.ts';

export const dockerPrograms: Fact<NeededProgram[]> = async ({ get }) => {
  const [docker, finder, containerd] = await Promise.all([
    get(dockerConfig),
    get(programFinder),
    get(optional(containerdConfigs)),
  ]);
  if (dockerHas(docker, 'hasPlainHelperNames') === false) return [];
  // It is containerd that runs them, be it Docker's child or a service of its own.
  const service = containerd?.[0];
  const directories = [
    ...new Set([
      ...docker.launch.path.value,
      (service && optDirectory(service)) ?? '/opt/containerd/bin',
      ...(service?.launch.path.value ?? []),
    ]),
  ];
  const name = docker.values('default-runtime').at(-1)?.value ?? 'runc';
  const byFlag = docker.values('runtimes').findLast(({ value }) => value.startsWith(`${name}=`));
  const { value, source } = byFlag
    ? { ...byFlag, value: byFlag.value.slice(name.length + 1) }
    : textOf(at(docker.root, ['runtimes', name, 'path']), name === 'runc' ? name : '');
  const find = (program: string): Program => unlessInstalledFirst(docker.launch, finder.find(program, directories));
  const helpers = docker.version ? helperPrograms(docker, service, find) : [];
  if (!value) return helpers;
  const program = find(value);
  const oldName = program.fault && !source && !docker.version ? find('docker-runc') : undefined;
  return [
    ...helpers,
    { program: oldName && !oldName.fault ? oldName : program, source, neededBy: 'Docker', effect: 'pods' },
    ...brokenDelegates({ ...docker, finder, path: directories }, program).map(
      (delegate): NeededProgram => ({ ...delegate, neededBy: value, effect: 'pods' }),
    ),
  ];
};

/** Docker picks among them by its release and the host's cgroups, so only a host with none is surely at fault. */
const SHIMS = ['containerd-shim-runc-v2', 'containerd-shim-runc-v1', 'containerd-shim'];

function helperPrograms(
  docker: Docker,
  service: Containerd | undefined,
  find: (name: string) => Program,
): NeededProgram[] {
  const hasSocket = docker.values('containerd').length > 0 || ifCaptured(() => exists(docker.host, CONTAINERD.socket));
  // A containerd of which we know only the socket may have its shim anywhere.
  if (hasSocket && !service) return [];
  // Without a containerd that runs as a service, dockerd starts one of its own.
  const own = service ? undefined : find('containerd');
  if (own?.fault) return [{ program: own, neededBy: 'Docker', effect: 'kubelet' }];
  const beside = posix.dirname((own ?? service?.launch.program)?.realPath ?? '/');
  const isAbsent = (shim: string): boolean =>
    [shim, `${beside}/${shim}`].every((one) => find(one).fault?.kind === 'missing');
  if (!SHIMS.every(isAbsent)) return [];
  const isOld = dockerHas(docker, 'defaultsToShimV2') === false;
  return [{ program: find(isOld ? 'containerd-shim' : 'containerd-shim-runc-v2'), neededBy: 'Docker', effect: 'pods' }];
}
