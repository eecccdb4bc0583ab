import { place } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { loadableSettings } from '../kubelet/settings.ts';
import { unitNamed } from '../systemd/unit.ts';
import { daemonFlags, daemonLaunch, RUNTIMES } from './daemon.ts';
import { type Fault, refusal } from './fault.ts';
import { runtime, socketPath } from './selection.ts';
import { socketIdentity } from './sockets.ts';
import { requiresSocketUnit, socketUnitOf } from './starters.ts';
import { NEVER_CRI } from './unmodelled.ts';

/** cri-dockerd on `fd://` needs a socket unit. */
export const activationFaults: Fact<Fault[]> = async ({ get }) => {
  const { kind, unit, socket } = await get(runtime);
  if (kind !== 'cri-dockerd') return [];
  const address = daemonFlags(await get(daemonLaunch(kind)), 'container-runtime-endpoint').at(-1);
  const activator = socketUnitOf(unit);
  if (!address?.value.startsWith('fd://') || (await get(unitNamed(activator))).state === 'found') return [];
  if (await get(requiresSocketUnit(unit))) return [];
  return [
    refusal(
      'cri-dockerd',
      'cri-dockerd has no socket to take over',
      `it listens on fd://, and there is no ${activator}`,
      {
        evidence: [address.source],
        fix: `Install ${activator}, or write unix://${socket} in place of fd:// in ${place(address.source)}.`,
      },
    ),
  ];
};

/** A snapshotter may serve images on a socket of its own, so only one that surely does not is a fault. */
export const imageEndpointFaults: Fact<Fault[]> = async ({ host, get }) => {
  const [{ kind, socket }, kubelet] = await Promise.all([get(runtime), get(loadableSettings)]);
  const { value = '', source, name } = kubelet.get<string | undefined>('imageServiceEndpoint');
  const path = socketPath(value);
  if (kind === 'docker' || !source || !path || !NEVER_CRI.test(path)) return [];
  if (socketIdentity(host, path) === socketIdentity(host, socket)) return [];
  return [
    {
      stops: 'cri',
      summary: `no image service listens on ${path}`,
      message: `The kubelet will not start: ${name} names ${path}, where nothing serves CRI.`,
      evidence: [source],
      fix: `Remove ${name} from ${place(source)}, so that the kubelet gets its images from ${RUNTIMES[kind].title} too.`,
    },
  ];
};
