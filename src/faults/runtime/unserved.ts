import { type FactContext, optional } from '../../facts/fact.ts';
import { copiesOf } from '../../facts/programs/copies.ts';
import { DOCKER } from '../../facts/runtime/docker/daemon.ts';
import { RUNTIMES } from '../../facts/runtime/index.ts';
import { type ChosenRuntime, kindSuggestedBy, type Selection, socketPath } from '../../facts/runtime/selection.ts';
import { extensionBringing } from '../../facts/system/extensions.ts';
import { enabledUnits } from '../../facts/systemd/unit.ts';
import { ifCaptured } from '../../host/host.ts';
import { NotCaptured } from '../../model/errors.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { howToSet } from '../kubelet/edits.ts';
import { lostConfig } from './lost-config.ts';

const UNSERVED_CAUSES = {
  dockershim: 'docker-unreachable',
  cri: 'runtime-unreachable',
  nothing: 'runtime-endpoint-invalid',
} as const;

/** Why no runtime serves the kubelet. `reason` completes "The kubelet will exit at start: ...". */
export async function unserved(context: FactContext, { wanted, installed }: Selection): Promise<Problem> {
  const { kubelet } = wanted;
  const absent = Object.values(RUNTIMES).filter(({ kind }) => !installed.some((one) => one.kind === kind));
  const named = 'address' in wanted ? kindSuggestedBy(wanted.address.value) : undefined;
  for (const { units } of absent.filter(({ kind }) => installed.length === 0 || kind === named)) {
    const extension = extensionBringing(context.host, `/usr/lib/systemd/system/${units[0]}`);
    if (extension) throw new NotCaptured(`the runtime may come at boot, with the system extension ${extension}`);
  }
  if (wanted.via === 'undecided') {
    return {
      cause: 'runtime-not-installed',
      message: 'None of containerd, CRI-O and Docker has a unit here, and the kubelet needs a runtime.',
    };
  }
  const address = wanted.via === 'nothing' ? undefined : wanted.address;
  const meant = wanted.via === 'dockershim' ? 'docker' : kindSuggestedBy(address?.value ?? '');
  const enabled = await context.get(enabledUnits);
  const best =
    installed.find(({ kind }) => kind === meant) ?? installed.find(({ unit }) => enabled.has(unit)) ?? installed[0];
  const offers = installed.map(({ kind, socket }) => `${RUNTIMES[kind].title} listens on ${socket}`);
  const { summary, reason } = await reasonOf(context, wanted, installed);
  const base: Problem = {
    cause: UNSERVED_CAUSES[wanted.via],
    stops: 'kubelet',
    summary,
    message: `The kubelet will exit at start: ${reason}.${offers.length > 0 ? ` Here ${listed(offers)}.` : ''}`,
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
      RUNTIMES[best.kind].protocol === 'docker'
        ? `--docker-endpoint=${endpoint}`
        : `--container-runtime=remote --container-runtime-endpoint=${endpoint}`;
    return { ...base, fix: `Give the kubelet ${flags}, then restart it.` };
  }
  const lost = address?.source ? undefined : await context.get(lostConfig);
  if (lost)
    return {
      ...base,
      message: `${base.message} ${lost.note}`,
      evidence: [...lost.evidence, ...(base.evidence ?? [])],
      fix: lost.fix,
    };
  const fix = howToSet(kubelet, 'containerRuntimeEndpoint', endpoint);
  const annotation = address?.source?.path.endsWith('/kubeadm-flags.env')
    ? " kubeadm takes the socket from this node's annotation kubeadm.alpha.kubernetes.io/cri-socket, where it has one, so correct that too."
    : '';
  // Docker's own containerd usually has CRI off, and pods made through Docker would be lost to it.
  const isDockers = RUNTIMES.docker.parts?.(true).includes(best.kind) && (await context.get(DOCKER.installedUnit));
  const alternatives = [
    ...(fix.alternatives ?? []),
    ...(isDockers ? ['To stay on Docker, install cri-dockerd and name its socket instead.'] : []),
  ];
  return { ...base, fix: { ...fix, text: fix.text + annotation, alternatives } };
}

async function reasonOf(
  { host, get }: FactContext,
  wanted: Selection['wanted'],
  installed: readonly ChosenRuntime[],
): Promise<{ summary: string; reason: string }> {
  if (wanted.via === 'nothing' || wanted.via === 'undecided') {
    const reason = `kubelet ${wanted.kubelet.version?.text} has no default runtime, and is given no --container-runtime-endpoint`;
    return { summary: 'the kubelet is given no runtime endpoint', reason };
  }
  const { value, source } = wanted.address;
  const path = socketPath(value);
  const summary = `no installed runtime serves ${path ?? value}`;
  const because = (reason: string): { summary: string; reason: string } => ({ summary, reason });
  if (wanted.via === 'dockershim') {
    const state = installed.some(({ kind }) => RUNTIMES[kind].protocol === 'docker')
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
    return because(`/var/run is a directory and not a link to /run, so ${path} is not ${twin.socket}`);
  }
  const kind = kindSuggestedBy(path);
  const lacks = kind && !installed.some((one) => one.kind === kind) ? RUNTIMES[kind] : undefined;
  const [copy] = lacks ? ((await get(optional(copiesOf(lacks.program)))) ?? []) : [];
  const why = lacks
    ? `, as ${copy ? `${copy} has no ${lacks.units[0]} to start it` : `${lacks.title} is not installed`}`
    : '';
  return because(`nothing will listen on ${path}, its ${source ? '' : 'default '}runtime endpoint${why}`);
}
