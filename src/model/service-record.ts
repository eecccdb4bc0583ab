import { withoutQueries } from './image-errors.ts';
import { clipped } from './text.ts';

/** A step of a service, with its retries folded into one. */
export interface Stage {
  name: string;
  startedAt: string;
  /** Of the latest try. Absent while it runs. */
  result?: 'success' | 'failure';
  failures: number;
  /** The journal's last lines at the latest failure. */
  error?: string;
  /** The line of its latest failure, or else of its latest entry. */
  line: number;
}

export interface ServiceRun {
  startedAt: string;
  endedAt?: string;
  result?: 'success' | 'failure';
  error?: string;
  stages: Stage[];
  line: number;
}

/** What /var/log/openshift/UNIT.json says. It grows across restarts and reboots. */
export interface ServiceRecord {
  runs: number;
  last: ServiceRun;
  /** The latest run before the last that failed. */
  earlierFailure?: ServiceRun;
  /** How many runs in a row failed before the last. */
  failuresBefore: number;
}

type Entry = Partial<Record<'timestamp' | 'phase' | 'stage' | 'preCommand' | 'result' | 'errorMessage', unknown>>;

/** A pull that fails for days writes tens of megabytes. */
export const RECORD_BYTES = 32 * 1024 * 1024;
const ERROR_LENGTH = 2000;
const MOST_STAGES = 100;

/** Undefined if the text is no list of entries. */
export function parseServiceRecord(text: string): ServiceRecord | undefined {
  const lines = phaseLines(text);
  let record: ServiceRecord | undefined;
  for (const [index, entry] of entriesOf(text).entries()) {
    const [time, line] = [String(entry.timestamp ?? ''), lines[index] ?? 1];
    // A pre-command comes before its service's start, and is all there is of a run where it fails.
    const starts = entry.phase === 'service start' || (entry.phase === 'pre-command start' && record?.last.result);
    if (!record || starts) record = withNewRun(record, { startedAt: time, stages: [], line });
    const result = entry.result === 'success' || entry.result === 'failure' ? entry.result : undefined;
    const error = typeof entry.errorMessage === 'string' ? entry.errorMessage : undefined;
    if (entry.phase === 'service end' || (entry.phase === 'pre-command end' && result === 'failure')) {
      Object.assign(record.last, { endedAt: time, result, error, line });
    } else if (entry.phase === 'stage start' || entry.phase === 'stage end') {
      noteStage(record.last, { name: String(entry.stage ?? ''), startedAt: time, result, failures: 0, error, line });
    }
  }
  for (const run of [record?.last, record?.earlierFailure]) {
    for (const part of run ? [run, ...run.stages] : []) {
      part.error &&= clipped(withoutQueries(part.error.slice(-8 * ERROR_LENGTH)), ERROR_LENGTH);
    }
  }
  return record;
}

function entriesOf(text: string): Entry[] {
  try {
    const entries: unknown = JSON.parse(text);
    return Array.isArray(entries) ? entries.filter((entry) => typeof entry?.phase === 'string') : [];
  } catch {
    return [];
  }
}

/** Every entry has one `phase` key, and inside a string its quotes would be escaped. */
function phaseLines(text: string): number[] {
  const lines: number[] = [];
  let line = 1;
  for (const [found] of text.matchAll(/\n|"phase"\s*:/g)) {
    if (found === '\n') line += 1;
    else lines.push(line);
  }
  return lines;
}

function withNewRun(record: ServiceRecord | undefined, last: ServiceRun): ServiceRecord {
  if (!record) return { runs: 1, last, failuresBefore: 0 };
  const { runs, last: before, earlierFailure, failuresBefore } = record;
  if (before.result === 'failure') {
    return { runs: runs + 1, last, earlierFailure: before, failuresBefore: failuresBefore + 1 };
  }
  return { runs: runs + 1, last, earlierFailure, failuresBefore: before.result ? 0 : failuresBefore };
}

function noteStage(run: ServiceRun, latest: Stage): void {
  const stage = run.stages.find(({ name }) => name === latest.name) ?? latest;
  if (stage === latest && run.stages.push(stage) > MOST_STAGES) run.stages.shift();
  stage.result = latest.result;
  if (latest.result === 'failure') Object.assign(stage, { failures: stage.failures + 1, error: latest.error });
  if (latest.result || stage.failures === 0) stage.line = latest.line;
}

/** The stage at which a run stopped or now stands. */
export function openStage({ stages }: ServiceRun): Stage | undefined {
  const stage = stages.at(-1);
  return stage?.result === 'success' ? undefined : stage;
}

/** What bootkube says, about every 20 minutes, for as long as no master runs the control plane. */
export const AWAITS_MASTERS =
  /timed out waiting for the condition|context deadline exceeded|Tearing down temporary bootstrap|etcdctl failed|unhealthy cluster|[Ww]aiting (?:for|up to)/;
