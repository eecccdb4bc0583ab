import { ifCaptured } from '../../host/host.ts';
import { listed } from '../../model/text.ts';
import { type FactContext, optional } from '../fact.ts';
import { copiesOf } from '../programs/copies.ts';
import { enabledUnits } from '../systemd/unit.ts';
import { installedUnit, RUNTIMES } from './daemon.ts';
import type { Fault } from './fault.ts';
import { lostConfig } from './lost-config.ts';
import { kindSuggestedBy, type Runtime, type Selection, socketPath } from './selection.ts';

/** Why no runtime serves the kubelet. `cause` completes "The kubelet will exit at start: ...". */
export async function unserved(context: FactContext, { wanted, installed }: Selection): Promise<Fault> {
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
  const lost = address?.source ? undefined : await context.get(lostConfig);
  if (lost)
    return {
      ...base,
      message: `${base.message} ${lost.note}`,
      evidence: [...lost.evidence, ...base.evidence],
      fix: lost.fix,
    };
  const advice = kubelet.howToSet('containerRuntimeEndpoint', endpoint);
  const annotation = address?.source?.path.endsWith('/kubeadm-flags.env')
    ? " kubeadm takes the socket from this node's annotation kubeadm.alpha.kubernetes.io/cri-socket, where it has one, so correct that too."
    : '';
  // Docker's own containerd usually has CRI off, and pods made through Docker would be lost to it.
  const hasDocker = best.kind === 'containerd' && (await context.get(installedUnit('docker')));
  return {
    ...base,
    ...advice,
    fix: `${advice.fix}${annotation}${hasDocker ? ' To stay on Docker, install cri-dockerd and name its socket instead.' : ''}`,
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
