import * as v from 'valibot';
import { DURATION_FORMS, parseDuration } from '../model/duration.ts';
import { CannotLook, UsageError } from '../model/errors.ts';
import { place } from '../model/evidence.ts';
import { DEFAULT_SETTINGS, MODES, type Settings } from '../model/settings.ts';
import { isRecord, type KeyPath, parseYaml, type YamlFile } from '../model/yaml.ts';
import { apiServerUrl, unknownName } from './values.ts';

const word = (what: string): v.GenericSchema<string> =>
  v.pipe(v.string(`must be ${what}`), v.trim(), v.nonEmpty(`must be ${what}`));
const folder = v.pipe(word('an absolute path'), v.startsWith('/', 'must be an absolute path'));
const converted = <T>(convert: (text: string) => T | undefined, what: string): v.GenericSchema<string | number, T> =>
  v.pipe(
    v.union([v.string(), v.number()], `must be ${what}`),
    v.transform((value) => convert(String(value))),
    v.custom<T>((value) => Boolean(value), `must be ${what}`),
  );
/** People also write one name, or several with commas, where a list belongs. */
const names = (what: string): v.GenericSchema<unknown, string[]> =>
  v.pipe(
    v.unknown(),
    v.transform((value) => (typeof value === 'string' ? value.split(',') : (value ?? []))),
    v.array(word(what), `must be a list, each item ${what}`),
  );
/** YAML 1.2 has only true and false, and people also write 1.1's words, or quote them. */
const flag = v.nullish(
  v.pipe(
    v.unknown(),
    v.transform((value) => String(value).toLowerCase()),
    v.picklist(['true', 'yes', 'on', 'false', 'no', 'off'], 'must be true or false'),
    v.transform((text) => ['true', 'yes', 'on'].includes(text)),
  ),
);
const duration = v.nullish(converted(parseDuration, DURATION_FORMS));

const timeouts = { check: duration, run: duration, dns: duration };
const keys = {
  version: v.nullish(v.picklist([1, '1'], 'must be 1; this file may be for a newer release')),
  mode: v.nullish(converted((text) => MODES.find((mode) => mode === text.toLowerCase()), 'report or enforce')),
  bin_dir: v.nullish(folder),
  checks_dir: v.nullish(folder),
  api_server: v.nullish(converted(apiServerUrl, 'a URL such as https://api.example.com:6443')),
  skip: v.optional(names('a check id')),
  warn_only: v.optional(names('a check id')),
  plugins_may_hold: v.optional(names('a check id')),
  trial_in_report_mode: flag,
  trial_may_hold: flag,
  extra_programs: v.optional(names('a program name or path')),
  extra_dns_names: v.optional(names('a DNS name')),
  timeouts: v.nullish(v.object(timeouts, 'must be a map of check, run and dns')),
};
const schema = v.object(keys, 'must be a map of settings');

export interface Config {
  settings: Settings;
  /** Settings that are valid and have no effect, each with its file and line. */
  warnings?: string[];
  /** Throws unless every check id in the file is one of these. It comes later, as the config says where plugins are. */
  verifyIds(ids: readonly string[]): void;
}

/** Throws UsageError with the file and line. */
export function parseConfig(path: string, text: string): Config {
  const file = readYaml(path, text);
  const refuse = (at: KeyPath, reason: string): never => {
    throw new UsageError(`${place(file.locate(at))}: ${reason}`);
  };
  const data = file.data ?? {};
  for (const [at, map, valid] of [
    [[], data, keys],
    [['timeouts'], isRecord(data) && data.timeouts, timeouts],
  ] as const) {
    if (Array.isArray(map)) refuse(at, `${at[0] ?? 'the file'} must be a map, not a list`);
    const stray = isRecord(map) ? Object.keys(map).find((key) => !Object.hasOwn(valid, key)) : undefined;
    if (stray !== undefined) refuse([...at, stray], unknownName('key', stray, Object.keys(valid)));
  }
  const { success, output, issues } = v.safeParse(schema, data);
  if (!success) {
    const at = issues[0].path?.map(({ key }) => key as string | number) ?? [];
    return refuse(at, `${at.join('.') || 'the file'} ${issues[0].message}`);
  }
  const defaults = DEFAULT_SETTINGS.timeouts;
  // Checks run side by side, so the lower of these two limits counts. To raise one alone is to ask for more time.
  const given = output.timeouts?.run ?? 0;
  const check = output.timeouts?.check ?? (given > defaults.run ? given : defaults.check);
  const run = output.timeouts?.run ?? Math.max(defaults.run, check);
  const dns = output.timeouts?.dns ?? defaults.dns;
  const cutShort = (key: 'check' | 'dns', ms: number, limit: string, limitMs: number): string[] =>
    output.timeouts?.[key] && ms > limitMs
      ? [
          `${place(file.locate(['timeouts', key]))}: timeouts.${key} is ${ms / 1000} s, but timeouts.${limit} ends every check after ${limitMs / 1000} s; raise that too`,
        ]
      : [];
  const warnings = [
    ...cutShort('check', check, 'run', run),
    ...cutShort('dns', dns, run < check ? 'run' : 'check', Math.min(check, run)),
  ];
  const settings: Settings = {
    ...DEFAULT_SETTINGS,
    mode: output.mode ?? DEFAULT_SETTINGS.mode,
    binDir: output.bin_dir ?? undefined,
    checksDir: output.checks_dir ?? undefined,
    apiServer: output.api_server ?? undefined,
    skip: output.skip ?? [],
    warnOnly: output.warn_only ?? [],
    pluginsMayHold: output.plugins_may_hold ?? [],
    trialInReportMode: output.trial_in_report_mode ?? false,
    trialMayHold: output.trial_may_hold ?? false,
    extraPrograms: output.extra_programs ?? [],
    extraDnsNames: output.extra_dns_names ?? [],
    timeouts: { check, run, dns },
  };
  const verifyIds = (ids: readonly string[]): void => {
    for (const key of ['skip', 'warn_only', 'plugins_may_hold'] as const) {
      for (const [index, id] of (output[key] ?? []).entries())
        if (!ids.includes(id)) refuse([key, index], unknownName('check', id, ids));
    }
  };
  return { settings, warnings, verifyIds };
}

/** Text pasted from a web page has no-break spaces, which YAML takes for letters. */
export function plainSpaces(text: string): string {
  return text.replaceAll('\u00a0', ' ');
}

function readYaml(path: string, text: string): YamlFile {
  if (text.includes('\0')) throw new UsageError(`${path}: it holds NUL bytes, as UTF-16 does; save it as UTF-8`);
  try {
    const file = parseYaml(path, plainSpaces(text), { version: '1.2', uniqueKeys: true });
    if (file.error) throw new UsageError(`${place(file.error.source)}: not valid YAML: ${file.error.reason}`);
    return file;
  } catch (error) {
    throw error instanceof CannotLook ? new UsageError(error.message) : error;
  }
}
