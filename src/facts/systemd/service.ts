import { factFamily, type Host } from '../fact.ts';
import type { IgnoredLine, UnitSetting } from '../syntax/unit-file.ts';
import { type ExecCommand, parseExec } from './command.ts';
import { lastSetting, listSetting, type Unit, unitNamed } from './unit.ts';
import { systemdHas, systemdVersion } from './version.ts';

/** Why systemd will not load a service. */
export type LoadError =
  | { kind: 'bad-line'; line: IgnoredLine }
  | { kind: 'oneshot-restarts'; type: UnitSetting; restart: UnitSetting }
  | { kind: 'masked' | 'no-command' | 'several-commands' };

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
  refusal?: LoadError;
}

type Parse = (setting: UnitSetting) => ReturnType<typeof parseExec>;

export const serviceNamed = factFamily(async ({ host, get }, name): Promise<Service> => {
  const unit = await get(unitNamed(name));
  const parse: Parse = (setting) => parseExec(setting, name, () => systemdHas(host, 'hasShellPrefix') ?? true);
  const files = unit.files.map((file) => usablePart(file, parse));
  const written = files.flatMap((file) => file.settings);
  const unknown = tooNew(host, written);
  const settings = written.filter(({ source }) => !unknown.some((line) => line.source === source));
  const commandsOf = (key: string): ExecCommand[] =>
    listSetting(settings, 'Service', key).flatMap((setting) => parse(setting).commands);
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
  if (unit.state !== 'found')
    return { ...service, ignored, refusal: unit.state === 'masked' ? { kind: 'masked' } : undefined };

  // A bad line in the unit file refuses the unit. In a drop-in it only ends that file.
  const fatal = files[0]?.stop ?? (start.length === 0 ? stops.at(-1) : undefined);
  if (!fatal) return { ...service, ignored: [...ignored, ...stops], refusal: startRefusal(service) };
  return { ...service, ignored, refusal: { kind: 'bad-line', line: fatal } };
});

function usablePart(file: Unit['files'][number], parse: Parse): { settings: UnitSetting[]; stop?: IgnoredLine } {
  for (const [index, setting] of file.settings.entries()) {
    const { error } =
      setting.section === 'Service' && /^Exec(?:Start|Stop|Reload|Condition)/.test(setting.key) ? parse(setting) : {};
    if (error) {
      const { key, source } = setting;
      const stop: IgnoredLine = { kind: 'bad-value', reason: `${key}= has ${error}`, key, source };
      // The commands that stand before the bad one on its line are kept.
      return { settings: file.settings.slice(0, index + 1), stop };
    }
  }
  return {
    settings: file.settings,
    stop: file.badHeader && { kind: 'bad-header', reason: 'a section header is malformed', source: file.badHeader },
  };
}

const SEARCH_PATH_SINCE = 250;

function tooNew(host: Host, settings: readonly UnitSetting[]): IgnoredLine[] {
  const lines = listSetting(settings, 'Service', 'ExecSearchPath');
  const version = lines.length > 0 ? systemdVersion(host) : undefined;
  if (version === undefined || version >= SEARCH_PATH_SINCE) return [];
  const reason = `ExecSearchPath= needs systemd ${SEARCH_PATH_SINCE}, and this is ${version}`;
  return lines.map(({ source }) => ({ kind: 'too-new', reason, source }));
}

const SERVICE_KEYS = ['ExecStart', 'ExecStartPre', 'Environment', 'EnvironmentFile'];

function misplaced(settings: readonly UnitSetting[]): IgnoredLine[] {
  return settings.flatMap(({ section, key, source }) => {
    const meant = SERVICE_KEYS.find((one) => one.toLowerCase() === key.toLowerCase());
    if (!meant || section.startsWith('X-') || (meant === key && section === 'Service')) return [];
    const reason = meant === key ? `it stands under [${section}]` : `${key}= is not spelt ${meant}=`;
    return [{ kind: 'misplaced', reason, key: meant, source }];
  });
}

function startRefusal({ settings, start }: Pick<Service, 'settings' | 'start'>): LoadError | undefined {
  const [type, restart] = ['Type', 'Restart'].map((key) => lastSetting(settings, 'Service', key));
  if (type?.value === 'oneshot')
    return restart && ['always', 'on-success'].includes(restart.value)
      ? { kind: 'oneshot-restarts', type, restart }
      : undefined;
  return start.length === 1 ? undefined : { kind: start.length === 0 ? 'no-command' : 'several-commands' };
}
