import type { Evidence } from '../../model/evidence.ts';
import { factFamily, type Host } from '../fact.ts';
import type { IgnoredLine, UnitSetting } from '../syntax/unit-file.ts';
import { type ExecCommand, parseExec } from './command.ts';
import { lastSetting, listSetting, type Unit, unitNamed } from './unit.ts';
import { systemdVersion } from './version.ts';

/** Why systemd will not start a unit. `reason` completes "UNIT ...". */
export interface Refusal {
  reason: string;
  evidence: Evidence[];
  fix: string;
  commands?: string[];
}

export interface Service {
  unit: Unit;
  /** Without those that follow a line at which systemd gives up on a file. */
  settings: UnitSetting[];
  start: ExecCommand[];
  /** `ExecCondition=` and `ExecStartPre=`. */
  before: ExecCommand[];
  /** `ExecStartPost=`. */
  after: ExecCommand[];
  ignored: IgnoredLine[];
  refusal?: Refusal;
}

export const serviceNamed = factFamily(async ({ host, get }, name): Promise<Service> => {
  const unit = await get(unitNamed(name));
  const files = unit.files.map((file) => usablePart(file, name));
  const written = files.flatMap((file) => file.settings);
  const unknown = tooNew(host, written);
  const settings = written.filter(({ source }) => !unknown.some((line) => line.source === source));
  const commandsOf = (key: string): ExecCommand[] =>
    listSetting(settings, 'Service', key).flatMap((setting) => parseExec(setting, name).commands);
  const start = commandsOf('ExecStart');
  const stops = files.flatMap(({ stop }) => stop ?? []);
  const ignored = [...unit.files.flatMap((file) => file.ignored), ...misplaced(settings), ...unknown];
  const service = {
    unit,
    settings,
    start,
    before: [...commandsOf('ExecCondition'), ...commandsOf('ExecStartPre')],
    after: commandsOf('ExecStartPost'),
  };
  if (unit.state !== 'found') return { ...service, ignored };

  // A bad line in the unit file refuses the unit. In a drop-in it only ends that file.
  const fatal = files[0]?.stop ?? (start.length === 0 ? stops.at(-1) : undefined);
  if (!fatal) return { ...service, ignored: [...ignored, ...stops], refusal: startRefusal(service) };
  return {
    ...service,
    ignored,
    refusal: { reason: `cannot be loaded: ${fatal.reason}`, evidence: [fatal.source], fix: fatal.fix },
  };
});

function usablePart(file: Unit['files'][number], name: string): { settings: UnitSetting[]; stop?: IgnoredLine } {
  for (const [index, setting] of file.settings.entries()) {
    const { error } =
      setting.section === 'Service' && /^Exec(?:Start|Stop|Reload|Condition)/.test(setting.key)
        ? parseExec(setting, name)
        : {};
    if (error) {
      const stop = {
        reason: `${setting.key}= has ${error}`,
        fix: `Correct this ${setting.key}= line.`,
        source: setting.source,
      };
      // The commands that stand before the bad one on its line are kept.
      return { settings: file.settings.slice(0, index + 1), stop };
    }
  }
  const fix = 'Write the section header alone on its line, as in [Service].';
  return {
    settings: file.settings,
    stop: file.badHeader && { reason: 'a section header is malformed', fix, source: file.badHeader },
  };
}

const SEARCH_PATH_SINCE = 250;

function tooNew(host: Host, settings: readonly UnitSetting[]): IgnoredLine[] {
  const lines = listSetting(settings, 'Service', 'ExecSearchPath');
  const version = lines.length > 0 ? systemdVersion(host) : undefined;
  if (version === undefined || version >= SEARCH_PATH_SINCE) return [];
  const reason = `ExecSearchPath= needs systemd ${SEARCH_PATH_SINCE}, and this is ${version}`;
  return lines.map(({ source }) => ({ reason, fix: 'Write Environment=PATH= in its place.', source }));
}

const SERVICE_KEYS = ['ExecStart', 'ExecStartPre', 'Environment', 'EnvironmentFile'];

function misplaced(settings: readonly UnitSetting[]): IgnoredLine[] {
  return settings.flatMap(({ section, key, source }) => {
    const meant = SERVICE_KEYS.find((one) => one.toLowerCase() === key.toLowerCase());
    if (!meant || section.startsWith('X-') || (meant === key && section === 'Service')) return [];
    const reason = meant === key ? `it stands under [${section}]` : `${key}= is not spelt ${meant}=`;
    return [{ reason, fix: `Write it as ${meant}=, under [Service].`, source }];
  });
}

function startRefusal({ unit, settings, start }: Omit<Service, 'ignored'>): Refusal | undefined {
  const [type, restart] = ['Type', 'Restart'].map((key) => lastSetting(settings, 'Service', key));
  const oneshot = type?.value === 'oneshot';
  if (oneshot && restart && ['always', 'on-success'].includes(restart.value)) {
    return {
      reason: `has Type=oneshot, which cannot go with Restart=${restart.value}`,
      evidence: [type.source, restart.source],
      fix: `Remove Type=oneshot from line ${type.source.line} of ${type.source.path}.`,
    };
  }
  if (start.length === 0 && !oneshot) {
    const reset = settings.findLast(({ key }) => key === 'ExecStart');
    const fix = 'Give it one ExecStart= line with the whole command, under [Service] and after any empty ExecStart=.';
    return { reason: 'has no ExecStart= command', evidence: [reset?.source ?? { path: unit.path ?? unit.name }], fix };
  }
  const last = start.at(-1)?.source;
  if (start.length < 2 || oneshot || !last) return undefined;
  return {
    reason: 'has more than one ExecStart= command',
    evidence: start.map(({ source }) => source).reverse(),
    fix: `Put an empty ExecStart= line above line ${last.line} of ${last.path}, so that it replaces the earlier command.`,
  };
}
