import { type Evidence, place } from '../../model/evidence.ts';
import { type Finding, fail, type Problem, unknown, warn } from '../../model/finding.ts';
import { clipped, listed } from '../../model/text.ts';
import { writesFirst } from '../launch/preparations.ts';
import { lastingFix } from '../node/installer.ts';
import { shown } from '../syntax/argument.ts';
import { IN_KUBELET_CONFIG } from './edits.ts';
import type { KubeletCommand } from './inputs.ts';
import type { Violation } from './rules/rule.ts';
import { FIELDS } from './tables/fields.ts';
import { certainIn, NEWEST_RELEASE, OLDEST_RELEASE } from './tables/releases.ts';
import { upgradeNote } from './upgrades.ts';
import type { Setting } from './values.ts';

// The wording that the checks of the kubelet's flags and config share.

export interface Refusal extends Omit<Problem, 'message'> {
  /** Completes "The kubelet will exit at start, because ...". The first evidence is the line to change. */
  because: string;
  /** The kubespray variable behind that line, where it is not the usual one. */
  variable?: string;
  /** Other releases accept it, so an upgrade may be what brings it on. */
  byRelease?: boolean;
  flag?: string;
  /** The file itself is harmed, so its installer's copy needs no change. */
  damaged?: boolean;
}

/** A fix, followed by what makes it last where an installer owns the file. */
function lasting({ layout }: KubeletCommand, fix: string, source: Evidence | undefined, variable?: string): string {
  const inConfig = /\.(?:yaml|conf)$/.test(source?.path ?? '') && !source?.path.includes('/systemd/');
  const usual = inConfig ? 'kubelet_config_extra_args' : 'kubelet_custom_flags';
  const okd = inConfig ? IN_KUBELET_CONFIG : undefined;
  return fix + lastingFix(layout, source?.path, { kubespray: `${variable ?? usual} accordingly`, okd });
}

export function refusal(
  kubelet: KubeletCommand,
  { because, variable, byRelease, flag, damaged, ...problem }: Refusal,
): Finding {
  const source = problem.evidence?.find(Boolean);
  const preparations = kubelet.launch.preparations.filter(({ ofHelper }) => !ofHelper);
  const editor = source && writesFirst({ preparations }, source.path);
  if (editor) {
    return unknown(`${because}, but ${place(editor.source)} may change that file before the kubelet starts`, {
      evidence: problem.evidence,
    });
  }
  const note = byRelease && kubelet.assumed && source ? upgradeNote(kubelet.layout, source.path, flag) : '';
  const fix = damaged ? problem.fix : lasting(kubelet, problem.fix, source, variable) + note;
  return fail({ ...problem, effect: 'kubelet', message: `The kubelet will exit at start, because ${because}.`, fix });
}

/** A warning about a flag or a key. The first evidence is the line to change. */
export function caution(
  kubelet: KubeletCommand,
  { variable, ...problem }: Problem & Pick<Refusal, 'variable'>,
): Finding {
  return warn({ ...problem, fix: lasting(kubelet, problem.fix, problem.evidence?.find(Boolean), variable) });
}

export function releaseText(minor: number): string {
  return minor > OLDEST_RELEASE ? `1.${minor}` : `1.${OLDEST_RELEASE} or earlier`;
}

export function kubeletName({ version }: KubeletCommand): string {
  return version ? `kubelet ${version.text}` : 'the kubelet';
}

export function isNewerThanTables({ version }: KubeletCommand): boolean {
  return version !== undefined && version.minor > NEWEST_RELEASE;
}

export function versionNeeded(subject: string, source?: Evidence): Finding {
  const reason = `${subject} depends on the kubelet's version, which is not known: give it with --assume kubelet=VERSION`;
  return unknown(reason, { evidence: [source] });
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

function violationAdvice({ rule, setting, entry, related }: Violation): string {
  const source = [setting, ...related].find((one) => one.source)?.source;
  const where = source ? place(source) : "the kubelet's config";
  const { note, fillIn } = variablesOf(setting);
  if (rule.fix) return `In ${where}, ${rule.fix.charAt(0).toLowerCase()}${rule.fix.slice(1)}${note}`;
  const subject = entry === undefined ? setting.name : `${entry} in ${setting.name}`;
  if (fillIn) return `${fillIn}: it must ${rule.must}. Or take ${entry ?? setting.name} out of ${where}.`;
  const fallback = FIELDS.get(rule.key)?.default;
  const byDefault =
    fallback === undefined || typeof fallback === 'object' || related.length > 0 ? '' : `, which gives ${fallback}`;
  return `In ${where}, change ${subject}: it must ${rule.must}. Or remove it${byDefault}.${note}`;
}

export function violationFinding(kubelet: KubeletCommand, violation: Violation): Finding {
  const { rule, setting, entry, related } = violation;
  if (!certainIn(rule, kubelet.version?.minor))
    return versionNeeded(`whether ${setting.name} is valid`, setting.source);
  const others = related
    .filter(({ value }) => value !== undefined)
    .map((one) => settingText(one))
    .filter((text) => !rule.must.includes(text));
  const because = `${settingText(setting, entry)}, and it must ${rule.must}${others.length > 0 ? ` (${others.join('; ')})` : ''}`;
  const problem = {
    summary: `invalid ${setting.name}`,
    evidence: [setting.source, ...related.map((one) => one.source), ...variablesOf(setting).evidence],
    observed: valueText(setting.value),
    fix: violationAdvice(violation),
  };
  const byRelease = rule.since !== undefined || rule.removed !== undefined;
  if (!rule.tolerated && !isNewerThanTables(kubelet)) return refusal(kubelet, { ...problem, because, byRelease });
  const outcome = rule.tolerated ?? `Kubelet 1.${NEWEST_RELEASE}, the newest that the agent knows, exits over this.`;
  return caution(kubelet, { ...problem, message: `For the kubelet, ${because}. ${outcome}` });
}
