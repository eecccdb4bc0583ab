import { ifCaptured } from '../../host/host.ts';
import { unitError } from '../../host/probes/unit-errors.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { type Program, programFinder } from '../programs/finder.ts';
import { serviceNamed } from '../systemd/service.ts';
import { unitNamed } from '../systemd/unit.ts';
import { type ImageKubelet, imageKubelet } from './brought-by-pivot.ts';
import { type Deployments, deployments } from './deployment.ts';
import { seen } from './files.ts';
import { liveMark } from './live-system.ts';
import { FIRST_BOOT_FILE, type Mechanism, mechanism, STAMP } from './mechanism.ts';
import { type OkdHost, okdHost } from './role.ts';
import { observedStep, outcomeOf, type ServiceStep } from './steps.ts';

export type PivotState = 'not-needed' | 'pending' | 'running' | 'awaiting-reboot' | 'done' | 'failed';

/** The ways to fail other than by a step's own error. */
export type PivotFailure =
  | 'live-system'
  | 'no-mechanism'
  | 'masked'
  | 'stamped'
  | 'foreign-ref'
  | 'overlay-lost'
  | 'image-lacks-kubelet'
  | 'back-on-boot-image';

interface Verdict {
  state: PivotState;
  failure?: PivotFailure;
  /** The step that failed, runs, or is next. */
  step?: ServiceStep;
  /** The program of `step`, if it cannot run. */
  brokenScript?: Program;
  evidence?: (Evidence | undefined)[];
}

interface Signs {
  host: OkdHost;
  kubelet: ImageKubelet;
  mechanism: Mechanism;
  deployments: Deployments;
  stamp?: Evidence;
}

export type Pivot = Signs & Verdict;

const CHECKOUTS = ['/ostree/repo/tmp/node-image', '/var/ostree-container/checkout', '/var/ostreecontainer/checkout'];
const CONTAINER_REFS = '/ostree/repo/refs/heads/ostree/container/image';
/** Written before an old-style rebase, and deleted when it succeeds. */
const PULLSPEC = '/etc/pivot/image-pullspec';

export const pivot: Fact<Pivot> = async (context) => {
  const { get } = context;
  const signs: Signs = {
    host: await get(okdHost),
    kubelet: await get(imageKubelet),
    mechanism: await get(mechanism),
    deployments: (await get(optional(deployments))) ?? {},
    stamp: sign(context, STAMP),
  };
  const verdict = await (signs.host.role === 'bootstrap' ? onBootstrap : onNode)(context, signs);
  // Without /usr, only a recorded failure or the boot image's own origin shows that the kubelet is missing.
  const blind = signs.kubelet.present === undefined && (signs.host.live || signs.deployments.booted?.kind !== 'stock');
  if (blind && verdict.state !== 'done' && verdict.failure !== 'live-system' && verdict.step?.error === undefined) {
    throw new CannotLook(
      `neither ${signs.kubelet.program} nor the booted deployment shows whether the host has pivoted`,
    );
  }
  return { ...signs, ...verdict };
};

function sign({ host }: FactContext, path: string): Evidence | undefined {
  return seen(host, path) ? { path } : undefined;
}

/** A single program that is gone from an image that has the others is for `binaries` to report. */
function runsNodeImage({ kubelet, deployments: { booted } }: Signs): boolean {
  if (kubelet.present === undefined) return booted?.kind === 'release';
  return kubelet.present || (kubelet.hasNodePackages && booted?.kind !== 'stock');
}

function stepsOf({ get }: FactContext, { mechanism }: Signs): Promise<ServiceStep[]> {
  return Promise.all(mechanism.steps.map((name) => get(observedStep(name))));
}

/** The first step that is under way or has failed. */
function unfinished(steps: readonly ServiceStep[]): Verdict | undefined {
  const step = steps.find(({ state }) => state === 'running' || state === 'failed');
  return step && { state: step.state, step };
}

async function onLiveSystem({ get }: FactContext, step?: ServiceStep): Promise<Verdict> {
  return { state: 'failed', failure: 'live-system', step, evidence: [await get(liveMark)] };
}

async function onBootstrap(context: FactContext, signs: Signs): Promise<Verdict> {
  const { era, source } = signs.mechanism;
  const { booted, staged, waiting } = signs.deployments;
  if (runsNodeImage(signs)) return { state: era === 'none' ? 'not-needed' : 'done' };
  if (staged) return { state: 'awaiting-reboot', evidence: [staged] };
  if (era === 'none') return { state: 'failed', failure: 'no-mechanism' };

  const steps = await stepsOf(context, signs);
  const last = steps.at(-1);
  const active = unfinished(steps);
  // Later scripts overlay /usr on a live system. One that rebases there has no disk to write to.
  const rebases =
    era === 'download-script' || /Remounting \/sysroot|Read-only file system/.test(active?.step?.error ?? '');
  if (signs.host.live && signs.kubelet.present === false && rebases) return onLiveSystem(context, active?.step);
  if (active?.state === 'running') return active;
  if (era === 'node-image') return active ?? overlayVerdict(context, signs, steps);
  if (booted?.kind === 'release') return { state: 'failed', failure: 'image-lacks-kubelet', step: last };
  if (waiting) return { state: 'awaiting-reboot', evidence: [waiting.source] };
  if (active) return active;
  if (signs.stamp && last) return stampedVerdict(context, last);
  if (last && (await context.get(unitNamed(last.unit))).state === 'masked') {
    return { state: 'failed', failure: 'masked', step: last, evidence: [source] };
  }
  return nextStep(context, steps.find(({ state }) => state !== 'done') ?? last);
}

/** Pending, unless its own script cannot run. It then fails before it can leave a record. */
async function nextStep({ get }: FactContext, step: ServiceStep | undefined): Promise<Verdict> {
  const start = step && (await get(serviceNamed(step.unit))).start[0];
  const script = start && (await get(programFinder)).find(start.program.value);
  if (!script?.path || !script.fault) return { state: 'pending', step };
  return { state: 'failed', step, brokenScript: script, evidence: [start?.source] };
}

/** Every run since the stamp has skipped the pivot and reported success. The reason lies in an earlier run. */
async function stampedVerdict(context: FactContext, step: ServiceStep): Promise<Verdict> {
  const verdict = { state: 'failed', failure: 'stamped', evidence: [sign(context, PULLSPEC)] } satisfies Verdict;
  const earlier = step.record?.earlierFailure;
  if (earlier) return { ...verdict, step: { ...step, ...outcomeOf(earlier, step.recordPath) } };
  const question = { unit: step.unit, running: false };
  const error = (await context.get(optional(({ host }) => host.probe(unitError, question)))) ?? undefined;
  const evidence = error ? { path: `journalctl -u ${step.unit}`, text: error } : step.evidence;
  return { ...verdict, step: { ...step, error, evidence } };
}

function overlayVerdict(context: FactContext, { host, deployments }: Signs, steps: readonly ServiceStep[]): Verdict {
  const [, pull, overlay] = steps;
  // A live host pulls into a repository of its own, which starts empty.
  const refs = host.live ? [] : (ifCaptured(() => context.host.list(CONTAINER_REFS)) ?? []);
  const foreign = refs.find((ref) => ref.startsWith('docker') && seen(context.host, `${CONTAINER_REFS}/${ref}/fedora`));
  const stockImage =
    !host.live && deployments.booted?.kind === 'stock' && /docker:|registry:/.test(deployments.booted.reference);
  if (foreign || stockImage) {
    const evidence = [foreign ? { path: `${CONTAINER_REFS}/${foreign}` } : undefined];
    return { state: 'failed', failure: 'foreign-ref', step: pull, evidence };
  }
  const checkout = CHECKOUTS.map((path) => sign(context, `${path}/usr/bin`)).find(Boolean);
  if (checkout) return { state: 'failed', failure: 'overlay-lost', step: overlay, evidence: [checkout] };
  return { state: 'pending', step: steps.find(({ state }) => state !== 'done') ?? overlay };
}

async function onNode(context: FactContext, signs: Signs): Promise<Verdict> {
  const { booted, staged, waiting } = signs.deployments;
  const due = sign(context, FIRST_BOOT_FILE);
  if (!due && runsNodeImage(signs)) return { state: 'done' };
  const steps = due ? await stepsOf(context, signs) : [];
  const active = unfinished(steps);
  if (signs.host.live && (due || signs.kubelet.present === false)) return onLiveSystem(context, active?.step);
  if (active) return { ...active, evidence: [due] };
  if (staged || (waiting && !due)) return { state: 'awaiting-reboot', evidence: [staged ?? waiting?.source] };
  if (due) return { state: 'pending', step: steps.at(-1), evidence: [due] };
  // A RHEL worker gets its kubelet from packages.
  if (!booted && !seen(context.host, '/run/ostree-booted')) return { state: 'not-needed' };
  return { state: 'failed', failure: booted?.kind === 'release' ? 'image-lacks-kubelet' : 'back-on-boot-image' };
}
