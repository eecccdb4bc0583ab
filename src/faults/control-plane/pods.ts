import { COMPONENTS } from '../../facts/control-plane/components.ts';
import { type ServerNow, serversNow } from '../../facts/control-plane/containers.ts';
import { isStillThere } from '../../facts/control-plane/static-pods.ts';
import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import type { Exit } from '../../host/probes/cri/containers.ts';
import { Broken } from '../../model/errors.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { failuresToPull } from '../pause-image/reach.ts';
import { addressProblems } from './addresses.ts';
import { certificateProblems } from './certificates.ts';
import { etcdDataProblems } from './etcd-data.ts';
import { fileProblems } from './files.ts';
import { manifestProblems } from './manifests.ts';
import type { LastError } from './pod-log.ts';

/** kubeadm gives a control plane as long to come up. */
const STARTUP_MS = 240_000;
/** A server that exits this soon has refused its own settings, and has not waited for another. */
const AT_ONCE_MS = 5000;
const WAITS_FOR_ANOTHER =
  /connection refused|connection reset|no route to host|no such host|timeout|timed out|deadline exceeded|leader ?election|forbidden|EOF/i;
/** With this status, a container was killed, or lost by the runtime. */
const FROM_OUTSIDE = [137, 143, 255];

const EXPLANATIONS = [
  ['static-pods', manifestProblems],
  ['static-pods', fileProblems],
  ['static-pods', etcdDataProblems],
  ['static-pods', addressProblems],
  ['control-plane-certificates', certificateProblems],
] as const;

export const podProblems: Fact<Problem[]> = async (context) => {
  const { host, get } = context;
  const all = (await get(serversNow)).toSorted(
    (one, other) => COMPONENTS.indexOf(one.component) - COMPONENTS.indexOf(other.component),
  );
  const problems = (await Promise.all(all.map((server) => missingImage(context, server)))).flat();
  const crashed = all.filter(({ exit, hasImage }) => exit && exit.status !== 0 && hasImage !== false);
  if (crashed.length === 0) return problems;

  for (const [check, fact] of EXPLANATIONS) {
    if (!(await get(optional(fact)))?.some(({ stops }) => stops)) continue;
    if (problems.length > 0) return problems;
    throw new Broken(check, `${crashed[0]?.component} has exited`);
  }
  const { lastErrorIn } = await import('./pod-log.ts');
  for (const server of crashed) {
    const { exit, pod } = server;
    if (!exit) continue;
    const error = await get(optional(() => host.digest(lastErrorIn, exit.logPath)));
    const waits = waitsForAnother(error);
    if (!(waits && problems.length > 0) && isStillThere(host, pod)) problems.push(crash(server, exit, error, waits));
  }
  return problems;
};

function waitsForAnother(error: LastError | undefined): boolean {
  return error?.known ? error.known.cause === 'etcd-unreachable' : WAITS_FOR_ANOTHER.test(error?.text ?? '');
}

async function missingImage({ get }: FactContext, server: ServerNow): Promise<Problem[]> {
  const { component, container, hasImage, runs, triedFor = 0 } = server;
  if (hasImage !== false) return [];
  const { image, imageSource, neverPulls } = container;
  const failures = neverPulls ? [] : ((await get(optional((context) => failuresToPull(context, image)))) ?? []);
  const obstacles = [
    neverPulls && 'its imagePullPolicy is Never',
    failures.length > 0 && `cannot pull it, as ${listed([...new Set(failures.map(({ reason }) => reason))])}`,
    !runs && triedFor > STARTUP_MS && `has not pulled it in ${Math.floor(triedFor / 60_000)} minutes`,
  ];
  const obstacle = obstacles.find(Boolean);
  return [
    {
      cause: 'control-plane-image-missing',
      // The container that runs may be that of the manifest before an upgrade.
      stops: obstacle && !runs ? 'cluster' : undefined,
      basis: 'seen',
      summary: `the image of ${component} is not on this node`,
      message: `${component} needs the image ${image}. The runtime does not have it, and ${obstacle || 'must pull it first'}.`,
      evidence: [imageSource, ...failures.flatMap(({ evidence }) => evidence)],
      fix: failures[0] && {
        text: `If ${image} is the right name, load it into the runtime from an archive.`,
        alternatives: [failures[0].fix],
      },
      transient: !neverPulls,
    },
  ];
}

function crash(server: ServerNow, exit: Exit, error: LastError | undefined, waits: boolean): Problem {
  const { component, pod, triedFor = 0 } = server;
  const wasKilled = FROM_OUTSIDE.includes(exit.status) && exit.finished - exit.created > AT_ONCE_MS;
  const known = wasKilled ? undefined : error?.known;
  const refusesItself = !waits && !wasKilled && (known || exit.finished - exit.created < AT_ONCE_MS);
  const keepsExiting = exit.restarts > 1 && triedFor > STARTUP_MS && exit.finished - exit.created < 2 * STARTUP_MS;
  const words = exit.message || (wasKilled ? undefined : error?.text);
  const how = exit.reason === 'OOMKilled' ? 'ran out of memory' : `has exited with status ${exit.status}`;
  const text = `Correct what its error names, in ${pod.path} or in a file that it reads. The kubelet starts it again by itself, within five minutes.`;
  return {
    cause: known?.cause ?? 'control-plane-pod-crashes',
    stops: refusesItself || keepsExiting ? 'cluster' : undefined,
    basis: 'seen',
    summary: known ? `${component} exits: ${known.summary}` : `${component} exits with an error`,
    message: `The static pod ${component} ${how}, and is not running.${words ? ` Its last error: ${words}` : ''}`,
    evidence: [{ path: exit.logPath, text: error?.text }, { path: pod.path }],
    fix: known?.cause === 'port-in-use' ? PORT_FIX : known || wasKilled || !words ? undefined : text,
    transient: waits,
  };
}

const PORT_FIX = 'Move the program that holds the port to another one. The check "ports" names it.';
