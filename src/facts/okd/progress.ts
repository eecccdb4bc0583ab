import { ifCaptured } from '../../host/host.ts';
import { Broken } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { AWAITS_MASTERS, openStage, type ServiceRun } from '../../model/service-record.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { unitState } from '../systemd/state.ts';
import { BOOTKUBE_DONE, ignitionCertificates } from './certificates.ts';
import { seen } from './files.ts';
import { requirePivot } from './require-pivot.ts';
import { bootstrapHost } from './role.ts';
import { observedStep, outcomeOf, recordedStep, type ServiceStep } from './steps.ts';

export type Phase = 'starting' | 'rendering' | 'waiting-for-masters' | 'complete';

export interface Progress {
  phase: Phase;
  /** One entry for each service that keeps a record, in the order in which they run. */
  timeline: Evidence[];
  /** The first service that has failed, or that keeps failing. */
  failing?: ServiceStep;
  /** bootkube found no address for api-int, and went on. */
  unresolvedApiName?: Evidence;
  /** How often bootkube has given up waiting for the masters. */
  timeouts: number;
  singleNode: boolean;
}

const SERVICES = ['release-image', 'release-image-pivot', 'node-image-pull', 'crio-configure', 'kubelet', 'bootkube'];
/** With these two, systemd knows more than the record. The kubelet's own failures are for the other checks. */
const ONESHOTS = ['release-image', 'crio-configure'];
const JUDGED = ['release-image', 'release-image-pivot', 'crio-configure', 'bootkube'];
/** They ask a server that comes up later. */
const PREMATURE_STAGE = /^check-api/;
const WAITING_STAGE = /^(?:cb-bootstrap|wait-for-|check-api)/;
const REPEATS = 3;

export const progress: Fact<Progress> = async (context) => {
  const { host, get } = context;
  const { servesOwnApiName, live } = await get(bootstrapHost);
  await get(requirePivot);
  const steps = await Promise.all(
    SERVICES.map((name) => get((ONESHOTS.includes(name) ? observedStep : recordedStep)(name))),
  );
  const bootkube = await get(recordedStep('bootkube'));
  const phase = await phaseOf(context, bootkube);
  const { last, earlierFailure, failuresBefore = 0 } = bootkube.record ?? {};
  const certificates = (await get(optional(ignitionCertificates)))?.certificates ?? [];
  if (certificates.some(({ validity }) => validity !== 'valid')) {
    throw new Broken('ignition-certificates', 'no master can join');
  }
  const lookup = last?.stages.find(({ name, result }) => name === 'resolve-api-int-url' && result === 'failure');
  const judged = steps.filter(({ unit }) => JUDGED.includes(unit.replace('.service', '')));
  return {
    phase,
    timeline: steps.flatMap(timelineEntry),
    // Once bootkube runs, what came before it has succeeded, whatever an old record says.
    failing: phase === 'complete' ? undefined : (bootkube.record ? [bootkube] : judged).map(ifFailing).find(Boolean),
    unresolvedApiName:
      lookup && !servesOwnApiName && phase !== 'complete'
        ? { path: bootkube.recordPath, line: lookup.line, text: 'stage resolve-api-int-url failed' }
        : undefined,
    timeouts: (isWaiting(earlierFailure) ? failuresBefore : 0) + Number(last?.result === 'failure' && isWaiting(last)),
    singleNode: live && seen(host, '/etc/systemd/system/install-to-disk.service'),
  };
};

async function phaseOf({ host, get }: FactContext, bootkube: ServiceStep): Promise<Phase> {
  if (seen(host, BOOTKUBE_DONE)) return 'complete';
  const stamps = ifCaptured(() => host.list('/opt/openshift')) ?? [];
  const { last } = bootkube.record ?? {};
  // The machine config server's manifests are the last that the masters need.
  if (isWaiting(last) || stamps.includes('mco-bootstrap.done')) return 'waiting-for-masters';
  const running = (await get(optional(unitState(bootkube.unit))))?.active === 'active';
  return last || running || stamps.some((name) => name.endsWith('-bootstrap.done')) ? 'rendering' : 'starting';
}

function isWaiting(run: ServiceRun | undefined): boolean {
  const stage = run?.stages.at(-1);
  return WAITING_STAGE.test(stage?.name ?? '') || (!stage && AWAITS_MASTERS.test(run?.error ?? ''));
}

/** A run that ended only because no master came, or because the API is not up yet. */
function isBenign(run: ServiceRun): boolean {
  const stage = openStage(run);
  const error = stage?.error ?? run.error ?? '';
  return PREMATURE_STAGE.test(stage?.name ?? '') || (isWaiting(run) && (error === '' || AWAITS_MASTERS.test(error)));
}

function ifFailing(step: ServiceStep): ServiceStep | undefined {
  const { state, failures, error, record, recordPath } = step;
  if (state === 'failed') return record && isBenign(record.last) ? undefined : step;
  if (state !== 'running') return undefined;
  if (step.unit !== 'bootkube.service') return failures >= REPEATS || (error && !record) ? step : undefined;
  // bootkube restarts within seconds, so a look at a loop usually finds it running.
  const earlier = record?.earlierFailure;
  if (!record || !earlier || record.failuresBefore < REPEATS || isBenign(earlier)) return undefined;
  const stuckAt = openStage(earlier)?.name;
  const passed = record.last.stages.some(({ name, result }) => name === stuckAt && result === 'success');
  if (passed || isWaiting(record.last)) return undefined;
  return { ...step, ...outcomeOf(earlier, recordPath), failures: record.failuresBefore };
}

function timelineEntry({ unit, state, stage, record, recordPath }: ServiceStep): Evidence[] {
  if (!record) return [];
  const { last, runs } = record;
  const outcome = state === 'failed' && isBenign(last) ? 'gave up waiting' : state;
  const details = `${stage ? ` at ${stage}` : ''}${runs > 1 ? ` (run ${runs})` : ''}`;
  return [
    { path: recordPath, line: last.line, text: `${last.endedAt ?? last.startedAt} ${unit} ${outcome}${details}` },
  ];
}
