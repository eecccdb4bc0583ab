import { ifCaptured } from '../../host/host.ts';
import { listed, shellQuote } from '../../model/text.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { KUBELET_UNIT } from '../kubelet/launch.ts';
import { stage } from '../node/stage.ts';
import { copiesOf } from '../programs/copies.ts';
import { unitState } from '../systemd/state.ts';
import { dependenciesOf, enabledUnits, unitNamed } from '../systemd/unit.ts';
import { installedUnit, RUNTIMES } from './daemon.ts';
import { activationFaults, imageEndpointFaults } from './endpoint-extras.ts';
import type { Fault } from './fault.ts';
import { kindSuggestedBy, type Runtime, type Selection, selection, socketPath } from './selection.ts';
import { startsAtBoot } from './starters.ts';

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

/** Why no runtime serves the kubelet. `cause` completes "The kubelet will exit at start: ...". */
async function unserved(context: FactContext, { wanted, installed }: Selection): Promise<Fault> {
  const { kubelet } = wanted;
  if (wanted.via === 'undecided') {
    const message = 'None of containerd, CRI-O and Docker has a unit here, and the kubelet needs a runtime.';
    return {
      summary: 'no container runtime is installed',
      message,
      fix: 'Install containerd or CRI-O, and enable its service.',
    };
  }
  const address = wanted.via === 'nothing' ? undefined : wanted.address;
  const meant = wanted.via === 'dockershim' ? 'docker' : kindSuggestedBy(address?.value ?? '');
  const enabled = await context.get(enabledUnits);
  const best =
    installed.find(({ kind }) => kind === meant) ?? installed.find(({ unit }) => enabled.has(unit)) ?? installed[0];
  const offers = installed.map(({ kind, socket }) => `${RUNTIMES[kind].title} listens on ${socket}`);
  const { summary, cause } = await causeOf(context, wanted, installed);
  const base = {
    stops: 'daemon' as const,
    summary,
    message: `The kubelet will exit at start: ${cause}.${offers.length > 0 ? ` Here ${listed(offers)}.` : ''}`,
    evidence: [
      address?.source,
      wanted.via === 'dockershim' ? wanted.endpoint?.source : undefined,
      best?.listener?.source,
    ],
  };
  if (!best)
    return {
      ...base,
      fix: `Install ${meant ? RUNTIMES[meant].title : 'containerd or CRI-O'} with its systemd unit, and enable it.`,
    };
  const endpoint = `unix://${best.socket}`;
  if (wanted.via === 'dockershim') {
    const flags =
      best.kind === 'docker'
        ? `--docker-endpoint=${endpoint}`
        : `--container-runtime=remote --container-runtime-endpoint=${endpoint}`;
    return { ...base, fix: `Give the kubelet ${flags}, then restart it.` };
  }
  const advice = kubelet.howToSet('containerRuntimeEndpoint', endpoint);
  // Docker's own containerd usually has CRI off, and pods made through Docker would be lost to it.
  const hasDocker = best.kind === 'containerd' && (await context.get(installedUnit('docker')));
  return {
    ...base,
    ...advice,
    fix: `${advice.fix}${hasDocker ? ' To stay on Docker, install cri-dockerd and name its socket instead.' : ''}`,
  };
}

async function causeOf(
  { host, get }: FactContext,
  wanted: Selection['wanted'],
  installed: readonly Runtime[],
): Promise<{ summary: string; cause: string }> {
  if (wanted.via === 'nothing' || wanted.via === 'undecided') {
    const cause = `kubelet ${wanted.kubelet.version?.text} has no default runtime, and is given no --container-runtime-endpoint`;
    return { summary: 'the kubelet is given no runtime endpoint', cause };
  }
  const { value, source } = wanted.address;
  const path = socketPath(value);
  const summary = `no installed runtime serves ${path ?? value}`;
  const because = (cause: string): { summary: string; cause: string } => ({ summary, cause });
  if (wanted.via === 'dockershim') {
    const state = installed.some(({ kind }) => kind === 'docker')
      ? `Docker does not listen on ${path}`
      : 'Docker is not installed';
    return because(`without --container-runtime=remote this kubelet uses Docker, and ${state}`);
  }
  if (!path) return because(`its runtime endpoint is ${value}, and on Linux it takes only unix:// sockets`);
  if (/^unix:\/\/[^/]/.test(value))
    return because(`${value} lacks a slash after unix://, so the kubelet takes ${path} for the socket`);
  if (path.endsWith('/dockershim.sock'))
    return because(`nothing makes ${path}, as dockershim left the kubelet in 1.24`);
  if (path.endsWith('/docker.sock')) return because(`${path} is Docker's own API, which is not CRI`);
  const twin = installed.find(({ socket }) => socket.replace(/^\/var/, '') === path.replace(/^\/var/, ''));
  if (twin && ifCaptured(() => host.stat('/var/run').type) === 'directory') {
    return because(`/var/run is a folder and not a link to /run, so ${path} is not ${twin.socket}`);
  }
  const kind = kindSuggestedBy(path);
  const lacks = kind && !installed.some((one) => one.kind === kind) ? RUNTIMES[kind] : undefined;
  const [copy] = lacks ? ((await get(optional(copiesOf(lacks.program)))) ?? []) : [];
  const why = lacks
    ? `, as ${copy ? `${copy} has no ${lacks.units[0]} to start it` : `${lacks.title} is not installed`}`
    : '';
  return because(`nothing will listen on ${path}, its ${source ? '' : 'default '}runtime endpoint${why}`);
}

async function neverStarted({ host, get }: FactContext, { kind, unit, socket, listener }: Runtime): Promise<Fault[]> {
  const activator = listener?.activator;
  const { path, state } = await get(unitNamed(unit));
  if (state === 'masked' || (await get(startsAtBoot(unit))) || (activator && (await get(startsAtBoot(activator)))))
    return [];
  // A required socket unit that is missing is the cause, and `units` reports it.
  const socketUnit = unit.replace(/\.service$/, '.socket');
  const needsSocket = (await get(dependenciesOf(unit))).some(
    (one) => one.kind === 'Requires' && one.name === socketUnit,
  );
  if (needsSocket && (await get(unitNamed(socketUnit))).state === 'missing') return [];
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
      fix: 'Enable and start it.',
      commands: [`systemctl enable --now ${shellQuote(unit)}`],
    },
  ];
}
