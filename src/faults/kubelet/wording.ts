import type { Outcome } from '../../facts/check.ts';
import type { KubeletCommand } from '../../facts/kubelet/inputs.ts';
import { FIELDS } from '../../facts/kubelet/tables/fields.ts';
import { certainIn, isNewerThanTables, NEWEST_RELEASE, OLDEST_RELEASE } from '../../facts/kubelet/tables/releases.ts';
import type { Setting } from '../../facts/kubelet/values.ts';
import { writesFirst } from '../../facts/launch/preparations.ts';
import { shown } from '../../facts/syntax/argument.ts';
import type { CauseId } from '../../model/causes/index.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import { type Finding, skip, unknown } from '../../model/finding.ts';
import type { Fix } from '../../model/fix.ts';
import { fixOf, type Problem } from '../../model/problem.ts';
import { clipped, listed } from '../../model/text.ts';
import type { Violation } from './rules/rule.ts';

// The wording that the checks of the kubelet's flags and config share.

/** For a problem whose first evidence is the line to change. */
export function atItsLine(problem: Problem): Problem {
  return { ...problem, fix: { file: problem.evidence?.find(Boolean)?.path, ...fixOf(problem) } };
}

/** `because` completes "The kubelet will exit at start, because ...". The first evidence is the line to change. */
export function refusal(
  { launch }: KubeletCommand,
  { because, ...problem }: Omit<Problem, 'message'> & { because: string },
): Outcome {
  const { evidence } = problem;
  const source = evidence?.find(Boolean);
  const editor =
    source && writesFirst({ preparations: launch.preparations.filter(({ ofHelper }) => !ofHelper) }, source.path);
  return editor
    ? unknown(`${because}, but ${place(editor.source)} may change that file before the kubelet starts`, { evidence })
    : atItsLine({ ...problem, stops: 'kubelet', message: `The kubelet will exit at start, because ${because}.` });
}

export function releaseText(release: string): string {
  return release === OLDEST_RELEASE ? `${release} or earlier` : release;
}

export function kubeletName({ outsideTables, version = outsideTables }: KubeletCommand): string {
  return version ? `kubelet ${version.text}` : 'the kubelet';
}

export function versionNeeded({ outsideTables }: KubeletCommand, subject: string, source?: Evidence): Finding {
  const reason = outsideTables
    ? `${subject} is not judged for kubelet ${outsideTables.text}, as the agent knows kubelets from ${OLDEST_RELEASE} to ${NEWEST_RELEASE}`
    : `${subject} depends on the kubelet's version, which is not known: give it with --assume kubelet=VERSION`;
  return unknown(reason, { evidence: [source] });
}

/** For a name that the tables lack, on a kubelet that may well have it. */
export function tooNew(subject: string, source: Evidence): Finding {
  const reason = `${subject} is not judged, as the agent knows kubelets only up to ${NEWEST_RELEASE}`;
  return { ...skip(reason), evidence: [{ path: source.path, line: source.line }] };
}

const MOST_FINDINGS = 50;

/** Enough of a long list to act on. It bounds both the report and the search for names spelt alike. */
export function firstFew<T>(items: Iterable<T>): T[] {
  return [...items].slice(0, MOST_FINDINGS);
}

export function valueText(value: unknown): string {
  const isPlain = typeof value === 'string' && /^[!-~]+$/.test(value);
  return clipped(isPlain ? value : JSON.stringify(typeof value === 'string' ? shown(value) : value), 120);
}

export function settingText({ name, value, source }: Setting<unknown>, entry?: string): string {
  return `${name}${entry === undefined ? '' : ` ${entry}`} is ${valueText(value)}${source ? '' : ' by default'}`;
}

/** The variables behind a flag's value, since the line to change is then in another file. Blank ones are the likely cause. */
export function variablesOf({ variables = [] }: Pick<Setting<unknown>, 'variables'>): {
  note: string;
  evidence: (Evidence | undefined)[];
  /** Takes the place of the advice to change the flag. */
  fillIn?: string;
} {
  const inserted = variables.filter(({ name }) => !/_(?:ARGS|OPTS|OPTIONS|FLAGS)$/.test(name));
  const blank = inserted.filter(({ source }) => !source || /=(?:""|'')?$/.test(source.text ?? ''));
  const suspects = blank.length > 0 ? blank : inserted;
  const names = listed(suspects.map(({ name, source }) => `${name} (${source ? place(source) : 'not set'})`));
  return {
    note: names && ` Its value comes from ${names}.`,
    evidence: suspects.map(({ source }) => source),
    fillIn: blank.length > 0 ? `Give ${names} a value` : undefined,
  };
}

function violationFix({ rule, must, setting, entry, related }: Violation): Fix {
  const source = [setting, ...related].find((one) => one.source)?.source;
  const where = source ? place(source) : "the kubelet's config";
  const { note, fillIn } = variablesOf(setting);
  if (rule.fix) {
    const text = `In ${where}, ${rule.fix.charAt(0).toLowerCase()}${rule.fix.slice(1)}${note}`;
    return { text, alternatives: rule.alternative ? [rule.alternative] : [] };
  }
  if (fillIn)
    return {
      text: `${fillIn}: it must ${must}.`,
      alternatives: [`Take ${entry ?? setting.name} out of ${where}.`],
    };
  const subject = entry === undefined ? setting.name : `${entry} in ${setting.name}`;
  const fallback = FIELDS.get(rule.key)?.default;
  const byDefault =
    fallback === undefined || typeof fallback === 'object' || related.length > 0 ? '' : `, which gives ${fallback}`;
  return {
    text: `In ${where}, change ${subject}: it must ${must}.${note}`,
    alternatives: [`Remove it${byDefault}.`],
  };
}

/** What an installer knows the setting by, from its spelling: `--max-pods` or `maxPods`. */
export function settingNamed(name: string): Fix['setting'] {
  return { key: name.startsWith('--') ? `flag.${name.slice(2)}` : `kubelet.${name}` };
}

export function ofViolation(kubelet: KubeletCommand, violation: Violation, cause: CauseId): Outcome {
  const { rule, must, setting, entry, related } = violation;
  if (!certainIn(rule, kubelet.version))
    return versionNeeded(kubelet, `whether ${setting.name} is valid`, setting.source);
  const others = related
    .filter(({ value }) => value !== undefined)
    .map((one) => settingText(one))
    .filter((text) => !must.includes(text));
  const because = `${settingText(setting, entry)}, and it must ${must}${others.length > 0 ? ` (${others.join('; ')})` : ''}`;
  const problem = {
    cause,
    summary: `invalid ${setting.name}`,
    evidence: [setting.source, ...related.map((one) => one.source), ...variablesOf(setting).evidence],
    observed: valueText(setting.value),
    fix: { ...violationFix(violation), setting: settingNamed(setting.name) },
  };
  if (!rule.tolerated && !isNewerThanTables(kubelet.version)) return refusal(kubelet, { ...problem, because });
  const outcome = rule.tolerated ?? `Kubelet ${NEWEST_RELEASE}, the newest that the agent knows, exits over this.`;
  const message = `For the kubelet, ${because}. ${outcome}`;
  if (!isNewerThanTables(kubelet.version)) return atItsLine({ ...problem, message });
  const text = `Update kubelet-preflight, as ${kubeletName(kubelet)} may well take this. If it refuses: ${problem.fix.text}`;
  return atItsLine({ ...problem, message, fix: { text, setting: problem.fix.setting } });
}
