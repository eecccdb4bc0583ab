import { type Digest, ifCaptured } from '../../host/host.ts';
import { unitError } from '../../host/probes/unit-errors.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { tellingLine } from '../../model/image-errors.ts';
import { sizeText } from '../../model/limits.ts';
import {
  openStage,
  parseServiceRecord,
  RECORD_BYTES,
  type ServiceRecord,
  type ServiceRun,
} from '../../model/service-record.ts';
import { factFamily, optional } from '../fact.ts';
import { unitState } from '../systemd/state.ts';

/** How far one of the installer's services has come. */
export interface ServiceStep {
  /** With `.service`. */
  unit: string;
  state: 'pending' | 'running' | 'done' | 'failed';
  stage?: string;
  /** Failed tries of that stage. */
  failures: number;
  error?: string;
  evidence?: Evidence;
  record?: ServiceRecord;
  recordPath: string;
}

const serviceRecord: Digest<string, ServiceRecord | null> = {
  id: 'service-record',
  compute(files, path) {
    const entry = files.stat(path);
    if (entry.type !== 'file') return null;
    if (entry.size > RECORD_BYTES)
      throw new CannotLook(`${path} is larger than the limit of ${sizeText(RECORD_BYTES)}`);
    return parseServiceRecord(new TextDecoder().decode(files.readBytes(path, 0, entry.size))) ?? null;
  },
};

const LIVE_STATES: Readonly<Record<string, ServiceStep['state']>> = { activating: 'running', failed: 'failed' };

/** From its service record alone. `name` has no suffix. */
export const recordedStep = factFamily(({ host }, name): ServiceStep => {
  const recordPath = `/var/log/openshift/${name}.json`;
  const record = ifCaptured(() => host.digest(serviceRecord, recordPath)) ?? undefined;
  const step = { unit: `${name}.service`, record, recordPath };
  return record ? { ...step, ...outcomeOf(record.last, recordPath) } : { ...step, state: 'pending', failures: 0 };
});

export function outcomeOf(run: ServiceRun, path: string): Omit<ServiceStep, 'unit' | 'recordPath'> {
  const state = run.result === undefined ? 'running' : run.result === 'success' ? 'done' : 'failed';
  const stage = state === 'done' ? undefined : openStage(run);
  const error = tellingLine(stage?.error ?? run.error ?? '') || undefined;
  const text = error ?? (stage ? `stage ${stage.name}` : undefined);
  const evidence = { path, line: stage?.line ?? run.line, text };
  return { state, stage: stage?.name, failures: stage?.failures ?? 0, error, evidence };
}

/** The record of a oneshot unit, corrected by what the running systemd and its journal say. */
export const observedStep = factFamily(async ({ host, get }, name): Promise<ServiceStep> => {
  const recorded = await get(recordedStep(name));
  const live = await get(optional(unitState(recorded.unit)));
  if (live?.load !== 'loaded') return recorded;
  // A script that is killed, or whose host goes down, records no end.
  const idle = recorded.state === 'running' ? 'pending' : recorded.state;
  const state = LIVE_STATES[live.active] ?? (live.active === 'active' ? 'done' : idle);
  if (state === 'done' || state === 'pending' || recorded.error) return { ...recorded, state };
  const question = { unit: recorded.unit, running: state === 'running' };
  const error = (await get(optional(() => host.probe(unitError, question)))) ?? undefined;
  const evidence = error ? { path: `journalctl -u ${recorded.unit}`, text: error } : recorded.evidence;
  return { ...recorded, state, error, evidence };
});
