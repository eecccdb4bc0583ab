import { ifCaptured } from '../../host/host.ts';
import { shellQuote } from '../../model/text.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { KUBELET_UNIT } from '../kubelet/launch.ts';
import { stage } from '../kubelet/stage.ts';
import { unitState } from '../systemd/state.ts';
import { enabledUnits, unitNamed } from '../systemd/unit.ts';
import { installedUnit, RUNTIMES } from './daemon.ts';
import { activationFaults, imageEndpointFaults } from './endpoint-extras.ts';
import type { Fault } from './fault.ts';
import { type Runtime, type Selection, selection } from './selection.ts';
import { requiresSocketUnit, socketUnitOf, startsAtBoot } from './starters.ts';
import { unserved } from './unserved.ts';

export const endpointReview: Fact<Selection & { faults: Fault[] }> = async (context) => {
  const chosen = await context.get(selection);
  const { runtime, wanted } = chosen;
  if (!runtime) return { ...chosen, faults: [await unserved(context, chosen)] };
  const faults = [
    ...(await neverStarted(context, runtime)),
    ...((await context.get(optional(activationFaults))) ?? []),
    ...((await context.get(optional(imageEndpointFaults))) ?? []),
  ];
  if (runtime.kind === 'cri-dockerd' && !(await context.get(installedUnit('docker')))) {
    const message =
      'The kubelet will exit at start: cri-dockerd only passes its calls on to Docker, and docker.service is not installed.';
    faults.push({
      stops: 'daemon',
      summary: 'cri-dockerd has no Docker to talk to',
      message,
      fix: 'Install Docker, or point the kubelet at another runtime.',
    });
  }
  if (wanted.via === 'dockershim' && wanted.endpoint && !wanted.endpoint.value.includes('dockershim')) {
    faults.push({
      summary: 'the kubelet uses Docker in spite of its runtime endpoint',
      message: `Without --container-runtime=remote this kubelet uses Docker, and puts its own dockershim socket in the place of ${wanted.endpoint.value}.`,
      evidence: [wanted.endpoint.source],
      fix: 'Add --container-runtime=remote beside that flag, or remove the flag.',
    });
  }
  return { ...chosen, faults };
};

async function neverStarted({ host, get }: FactContext, { kind, unit, socket, listener }: Runtime): Promise<Fault[]> {
  const activator = listener?.activator;
  const { path, state } = await get(unitNamed(unit));
  if (state === 'masked' || (await get(startsAtBoot(unit))) || (activator && (await get(startsAtBoot(activator)))))
    return [];
  if ((await get(requiresSocketUnit(unit))) && (await get(unitNamed(socketUnitOf(unit)))).state === 'missing')
    return [];
  const live = await get(optional(unitState(unit)));
  const hasSocket = ifCaptured(() => host.stat(socket).type === 'socket');
  const runsNow = live ? live.active !== 'inactive' || Boolean(activator && hasSocket) : hasSocket;
  // A copy that shows no link for the kubelet either may just lack the links.
  if (!live && !(await get(enabledUnits)).has(KUBELET_UNIT)) return [];
  const isFatal = runsNow === false && (await get(optional(stage))) !== 'not-joined';
  const { title } = RUNTIMES[kind];
  const consequence = isFatal
    ? 'The kubelet will exit at start'
    : `The kubelet will not find ${title} after the next boot`;
  return [
    {
      stops: isFatal ? 'daemon' : undefined,
      summary: `nothing starts ${unit}`,
      message: `${consequence}: ${unit} is ${isFatal ? 'not running, ' : ''}not enabled, and not wanted by the kubelet or any enabled unit.`,
      evidence: [{ path: path ?? unit }],
      fix: `Enable and start ${unit}.`,
      commands: [`systemctl enable --now ${shellQuote(unit)}`],
    },
  ];
}
