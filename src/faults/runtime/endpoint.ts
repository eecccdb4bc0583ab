import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import { loadableSettings } from '../../facts/kubelet/settings.ts';
import { stage } from '../../facts/kubelet/stage.ts';
import { RUNTIMES } from '../../facts/runtime/index.ts';
import { type ChosenRuntime, runtime, type Selection, selection, socketPath } from '../../facts/runtime/selection.ts';
import { socketIdentity } from '../../facts/runtime/sockets.ts';
import { requiresSocketUnit, socketUnitOf, startsAtBoot } from '../../facts/runtime/starters.ts';
import { NEVER_CRI } from '../../facts/runtime/unmodelled.ts';
import { unitState } from '../../facts/systemd/state.ts';
import { enabledUnits, unitNamed } from '../../facts/systemd/unit.ts';
import { ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import { systemctl } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { RUNTIME_FAULTS } from './index.ts';
import { unserved } from './unserved.ts';

export const endpointReview: Fact<Selection & { faults: Problem[] }> = async (context) => {
  const chosen = await context.get(selection);
  const { runtime, wanted } = chosen;
  if (!runtime) return { ...chosen, faults: [await unserved(context, chosen)] };
  const faults = [
    ...(await neverStarted(context, runtime)),
    ...((await context.get(optional(RUNTIME_FAULTS[runtime.kind].endpoint ?? (() => [])))) ?? []),
    ...((await context.get(optional(imageEndpointFaults))) ?? []),
  ];
  if (wanted.via === 'dockershim' && wanted.endpoint && !wanted.endpoint.value.includes('dockershim')) {
    faults.push({
      cause: 'runtime-endpoint-ignored',
      message: `Without --container-runtime=remote this kubelet uses Docker, and puts its own dockershim socket in the place of ${wanted.endpoint.value}.`,
      evidence: [wanted.endpoint.source],
    });
  }
  return { ...chosen, faults };
};

async function neverStarted(
  { host, get }: FactContext,
  { kind, unit, socket, listener }: ChosenRuntime,
): Promise<Problem[]> {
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
  if (!live && !(await get(enabledUnits)).has(await get(kubeletUnit))) return [];
  const isFatal = runsNow === false && (await get(optional(stage))) !== 'not-joined';
  const { title } = RUNTIMES[kind];
  const consequence = isFatal
    ? 'The kubelet will exit at start'
    : `The kubelet will not find ${title} after the next boot`;
  return [
    {
      cause: 'runtime-not-enabled',
      stops: isFatal ? 'kubelet' : undefined,
      summary: `nothing starts ${unit}`,
      message: `${consequence}: ${unit} is ${isFatal ? 'not running, ' : ''}not enabled, and not wanted by the kubelet or any enabled unit.`,
      evidence: [{ path: path ?? unit }],
      fix: { text: `Enable and start ${unit}.`, steps: [systemctl('enable', unit), systemctl('start', unit)] },
    },
  ];
}

/** A snapshotter may serve images on a socket of its own, so only one that surely does not is a fault. */
const imageEndpointFaults: Fact<Problem[]> = async ({ host, get }) => {
  const [{ kind, socket }, kubelet] = await Promise.all([get(runtime), get(loadableSettings)]);
  const { value = '', source, name } = kubelet.get<string | undefined>('imageServiceEndpoint');
  const path = socketPath(value);
  if (RUNTIMES[kind].protocol !== 'cri' || !source || !path || !NEVER_CRI.test(path)) return [];
  if (socketIdentity(host, path) === socketIdentity(host, socket)) return [];
  return [
    {
      cause: 'image-endpoint-unserved',
      stops: 'kubelet',
      summary: `no image service listens on ${path}`,
      message: `The kubelet will not start: ${name} names ${path}, where nothing serves CRI.`,
      evidence: [source],
      fix: `Remove ${name} from ${place(source)}, so that the kubelet gets its images from ${RUNTIMES[kind].title} too.`,
    },
  ];
};
