import type { Meaning } from '../diagnose/meaning.ts';
import type { Evidence } from '../model/evidence.ts';
import { type Finding, skip } from '../model/finding.ts';
import type { Observation, Observed, Prediction } from '../model/observation.ts';
import type { Judged } from '../model/problem.ts';

interface Checked {
  check: { id: string; plugin?: boolean };
  findings: readonly Observed<Judged>[];
}

type Of<Kind> = Extract<Observation, { kind: Kind }>;

/** Lays what the real programs did over what the model predicts, so that one cause stays one finding. */
export async function reconcile<T extends Checked>(judged: readonly T[]): Promise<T[]> {
  const entries = judged.map(({ check, findings }) =>
    findings.map(({ observations = [], ...finding }) => ({ check: check.id, finding, observations })),
  );
  // The programs that run today say nothing of what an upgrade brings.
  const builtIn = entries
    .filter((_, index) => !judged[index]?.check.plugin)
    .flat()
    .filter(({ finding, observations }) => !finding.atUpgrade || observations.length > 0);
  const predictions = builtIn.filter(({ finding }) => finding.status === 'fail' && finding.basis === 'predicted');
  const observed = builtIn.flatMap((source) => source.observations.map((observation) => ({ source, observation })));
  for (const { source, observation } of observed) {
    if (observation.kind === 'refusal') source.finding = await explain(source.finding, observation, predictions);
    if (observation.kind !== 'confirmation') continue;
    for (const one of predictions.filter(observation.confirms)) one.finding = confirmed(one.finding, observation.line);
  }
  // Last, since one program's success says nothing against a failure that another has shown.
  for (const { observation } of observed) {
    if (observation.kind !== 'success') continue;
    for (const one of predictions.filter((one) => isOpen(one) && observation.contradicts(one)))
      one.finding = contradicted(one.finding, observation);
  }
  for (const { source, observation } of observed) {
    if (observation.kind !== 'logged') continue;
    const others = builtIn.filter(({ observations }) => !observations.some(({ kind }) => kind === 'logged'));
    const records = builtIn.filter((one) => one !== source && !others.includes(one));
    source.finding = explainLogged(source.finding, observation, others, records);
  }
  return judged.map((one, index) => ({ ...one, findings: (entries[index] ?? []).map(({ finding }) => finding) }));
}

function isOpen({ finding }: Prediction): boolean {
  return finding.status === 'fail' && finding.basis === 'predicted';
}

/** Hands a refusal over to the predictions that explain it, and returns what is left of its own finding. */
async function explain(seen: Finding, refusal: Of<'refusal'>, predictions: readonly Prediction[]): Promise<Finding> {
  const meaning = (await import('../diagnose/meaning.ts')).meaningOf(refusal.line.text);
  const cause = meaning?.cause;
  const sameCause = predictions.filter(
    ({ finding }) => cause && finding.cause === cause && finding.effect === seen.effect,
  );
  const owners = sameCause.length > 0 ? sameCause : predictions.filter((one) => refusal.explainedBy(one, cause));
  const [first] = owners;
  if (!first) return meaning ? named(seen, meaning) : seen;
  for (const owner of owners) {
    // The weaker of two witnesses decides whether they may hold the kubelet.
    const neverHolds = owner.finding.neverHolds ?? seen.neverHolds;
    owner.finding = { ...confirmed(owner.finding, refusal.line), ...(neverHolds && { neverHolds }) };
  }
  return skip(`${seen.summary}: ${first.finding.summary} (see ${first.check})`);
}

/** `records` are the other findings that rest on a record alone. They can be a cause, and never a second witness. */
function explainLogged(
  seen: Finding,
  { line, explainedBy, followsFrom, overIfPasses }: Of<'logged'>,
  others: readonly Prediction[],
  records: readonly Prediction[],
): Finding {
  // What stops the kubelet must not count as a witness against pods, for which the gate holds at once.
  const problems = others.filter(({ finding: { status, effect } }) =>
    seen.effect === 'kubelet' ? effect === 'kubelet' : status === 'fail' || status === 'warn',
  );
  const sameCause = problems.filter(({ finding }) => finding.cause === seen.cause);
  const owners = sameCause.length > 0 ? sameCause : problems.filter(explainedBy);
  for (const owner of owners) {
    const { status, effect, neverHolds, transient } = seen;
    const raised = owner.finding.status === 'warn' && status === 'fail' && { status, effect, neverHolds, transient };
    if (owner.finding.basis === 'predicted') owner.finding = confirmed(owner.finding, line);
    owner.finding = { ...owner.finding, ...raised };
  }
  const [first] = owners;
  if (first) return skip(`${seen.summary} (see ${first.check})`);
  const root = [...others, ...records].find((one) => one.finding.status === 'fail' && followsFrom?.(one));
  const own = others.filter(({ check }) => check === overIfPasses);
  const isOver = own.length > 0 && own.every(({ finding }) => finding.status === 'pass');
  if (seen.status !== 'fail' || !(root || isOver)) return seen;
  const note = root
    ? `This may follow from the failure of ${root.check}.`
    : `By now ${overIfPasses} finds that cause gone.`;
  return { ...seen, status: 'warn', effect: undefined, neverHolds: undefined, message: `${seen.message} ${note}` };
}

/** Steps that the finding brings are for this very host, and so come before the cause's general fix. */
function named(seen: Judged, { cause, summary, fix }: Meaning): Judged {
  const { unplanned } = seen;
  if (!unplanned?.steps) return { ...seen, cause, summary, fix, unplanned: { text: fix } };
  return { ...seen, cause, summary, unplanned: { ...unplanned, alternatives: [fix] } };
}

function confirmed(predicted: Finding, line: Evidence): Finding {
  return { ...predicted, basis: 'both', evidence: [...predicted.evidence, line] };
}

function contradicted(predicted: Finding, { says, onSameFiles }: Of<'success'>): Finding {
  if (!onSameFiles) {
    return {
      ...predicted,
      message: `${predicted.message} ${says}, with the settings that it started with: this strikes at its next restart.`,
    };
  }
  const { cause, evidence, summary, message } = predicted;
  return {
    status: 'warn',
    cause,
    basis: 'predicted',
    summary: `predicted, but not so: ${summary}`,
    message: `${says}, on these same files, which disproves this prediction: ${message}`,
    evidence,
    fix: 'Change nothing on the node. Please report the wrong prediction, with the output of kubelet-preflight snapshot.',
  };
}
