import { ifKnown } from '../../../facts/fact.ts';
import { lastFlag } from '../../../facts/kubelet/inputs.ts';
import type { KubeletSettings } from '../../../facts/kubelet/settings.ts';
import { possibleIn } from '../../../facts/kubelet/tables/releases.ts';
import type { Setting } from '../../../facts/kubelet/values.ts';
import { parseDuration } from '../../../facts/syntax/go-values.ts';
import { listed } from '../../../model/text.ts';
import type { VersionRange } from '../../../model/version.ts';
import { isRecord } from '../../../model/yaml.ts';

/** Something that the kubelet demands of a value before it will run. */
export interface Rule extends VersionRange {
  /** A config field, or a flag that has none, as `--name`. */
  key: string;
  /** Other fields that take part. */
  with?: readonly string[];
  /** Completes "it must ...". */
  must: string | ((kubelet: KubeletSettings) => string);
  /** Where "change or remove it" would not say enough. */
  fix?: string;
  alternative?: string;
  /** Asked about each entry of a map and each item of a list, unless `whole` is set. */
  holds(value: never, kubelet: KubeletSettings, entry: string): boolean;
  whole?: true;
  /** The kubelet starts all the same, with this result. */
  tolerated?: string;
}

export interface Violation {
  rule: Rule;
  must: string;
  setting: Setting<unknown>;
  /** The key of the map entry at fault. */
  entry?: string;
  related: Setting<unknown>[];
}

export function violations(rules: readonly Rule[], kubelet: KubeletSettings): Violation[] {
  return rules.flatMap((rule) => (possibleIn(rule, kubelet.version) ? ifKnown(() => violationsOf(rule, kubelet)) : []));
}

function violationsOf(rule: Rule, kubelet: KubeletSettings): Violation[] {
  const setting = rule.key.startsWith('--') ? flagSetting(kubelet, rule.key) : kubelet.get(rule.key);
  if (setting?.value === undefined) return [];
  const related = (rule.with ?? []).map((key) => kubelet.get(key));
  return parts(setting, rule, kubelet)
    .filter(({ setting: { value }, entry = '' }) => !rule.holds(value as never, kubelet, entry))
    .map((part) => ({ ...part, rule, related, must: typeof rule.must === 'string' ? rule.must : rule.must(kubelet) }));
}

function flagSetting(kubelet: KubeletSettings, name: string): Setting<unknown> | undefined {
  const flag = lastFlag(kubelet, name.slice(2));
  return flag && { name, value: flag.value, source: flag.source };
}

function parts(
  setting: Setting<unknown>,
  { whole, key }: Rule,
  kubelet: KubeletSettings,
): Pick<Violation, 'setting' | 'entry'>[] {
  const { value } = setting;
  if (!whole && isRecord(value)) return [...kubelet.map(key)].map(([entry, one]) => ({ entry, setting: one }));
  if (!whole && Array.isArray(value)) return value.map((item) => ({ setting: { ...setting, value: item } }));
  return [{ setting }];
}

export function atLeast(key: string, least: number): Rule {
  return { key, must: `be ${least} or more`, holds: (value: number) => value >= least };
}

export function between(key: string, least: number, most: number): Rule {
  return { key, must: `be from ${least} to ${most}`, holds: (value: number) => value >= least && value <= most };
}

export function oneOf(key: string, allowed: readonly string[]): Rule {
  const must = `be ${listed(allowed.filter(Boolean), 'or')}`;
  return { key, must, holds: (value: string) => allowed.includes(value) };
}

export function milliseconds(text: string | undefined): number {
  return parseDuration(text ?? '0') ?? 0;
}

export function lasts(key: string, must: string, holds: (ms: number, kubelet: KubeletSettings) => boolean): Rule {
  return { key, must, holds: (value: string, kubelet) => holds(milliseconds(value), kubelet) };
}

export function isSet(value: unknown): boolean {
  if (isRecord(value)) return Object.keys(value).length > 0;
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function needsGate(key: string, gate: string, isUsed: (value: never) => boolean = isSet): Rule {
  return {
    key,
    whole: true,
    must: `not be set while the feature gate ${gate} is off`,
    fix: 'Remove it.',
    alternative: `Set ${gate}: true under featureGates.`,
    holds: (value, kubelet) => !isUsed(value) || kubelet.gate(gate)?.value !== false,
  };
}

export function isListed(
  names: ReadonlyMap<string, VersionRange>,
  name: string,
  { version }: KubeletSettings,
): boolean {
  const entry = names.get(name);
  return entry !== undefined && possibleIn(entry, version);
}

export function onlyForTextLogs(key: string): Rule {
  return {
    key,
    whole: true,
    with: ['logging.format'],
    must: 'not be set while the log format is json',
    fix: 'Remove it.',
    alternative: 'Use the log format text.',
    holds: (value, { get }) => !isSet(value) || get('logging.format').value !== 'json',
  };
}
