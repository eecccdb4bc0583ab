import { expandGlob, isGlob } from '../../host/glob.ts';
import { exists, type Host, ifCaptured } from '../../host/host.ts';
import { programOutput } from '../../host/probes/program.ts';
import { SYSTEM_PATH } from '../../host/system-path.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, factFamily, optional } from '../fact.ts';
import { type Environment, isOpaque, OPAQUE, type Variable } from '../syntax/argument.ts';
import { parseEnvFile, VARIABLE_NAME } from '../syntax/env-file.ts';
import { type IgnoredLine, parseUnitFile, type UnitSetting } from '../syntax/unit-file.ts';
import { kernelArguments } from '../system/kernel-files.ts';
import { managedDirectories } from './managed-directories.ts';
import { serviceNamed } from './service.ts';
import { expandSpecifiers } from './specifiers.ts';
import { dropInFiles, lastSetting, listSetting, wordsOf } from './unit.ts';
import { commentsContinue } from './version.ts';
import { splitWords } from './words.ts';

export interface EnvironmentFile {
  path: string;
  optional: boolean;
  source: Evidence;
  /** Completes "PATH ...", when systemd cannot read it. */
  problem?: string;
  uncaptured?: boolean;
}

export interface ServiceEnvironment {
  variables: Environment;
  files: EnvironmentFile[];
  ignored: IgnoredLine[];
}

const managerSettings: Fact<UnitSetting[]> = ({ host }) => {
  const directories = ['/etc', '/run', '/usr/local/lib', '/usr/lib'].map((top) => `${top}/systemd/system.conf.d`);
  return ['/etc/systemd/system.conf', ...dropInFiles(host, directories)].flatMap(
    (path) => parseUnitFile(path, ifCaptured(() => host.read(path).text) ?? '').settings,
  );
};

const bootSettings: Fact<UnitSetting[]> = ({ host }) =>
  kernelArguments(host, /^systemd\.setenv=\w+=[^"'%\\]*$/).map((source) => {
    const value = source.text?.slice('systemd.setenv='.length) ?? '';
    return { section: 'Manager', key: 'DefaultEnvironment', value, source, lines: [source] };
  });

const MANAGER: Evidence = { path: 'systemctl show-environment' };

/** What the running systemd hands to every service, with all that generators and `systemctl set-environment` have added. */
export const managerEnvironment: Fact<[name: string, value: string][]> = async ({ host }) => {
  if (!host.live || !exists(host, '/run/systemd/system')) return [];
  const { stdout } = await host.probe(programOutput, { program: 'systemctl', args: ['show-environment'] });
  return [...stdout.matchAll(/^(\w+)=(.*)$/gm)].map(([, name = '', value = '']) => [
    name,
    // It quotes as a shell does, with the escapes of C.
    value.startsWith("$'") ? (splitWords(value.slice(1), 'assignments').words[0] ?? OPAQUE) : value,
  ]);
};

/** From low to high: the built-in PATH, DefaultEnvironment=, systemd.setenv=, the running systemd's own, Environment=, EnvironmentFile=, UnsetEnvironment=. */
export const environmentOf = factFamily(async ({ host, get }, name): Promise<ServiceEnvironment> => {
  const { settings } = await get(serviceNamed(name));
  const variables = builtIn(settings);
  const ignored: IgnoredLine[] = [];
  const defaults = listSetting(await get(managerSettings), 'Manager', 'DefaultEnvironment');
  const assignAll = (all: readonly UnitSetting[]): void => {
    for (const setting of all) ignored.push(...assign(setting, name, variables));
  };
  assignAll([...defaults, ...((await get(optional(bootSettings))) ?? [])]);
  for (const [key, value] of (await get(optional(managerEnvironment))) ?? []) {
    const isUsual =
      key === 'PATH' &&
      (value.split(':').every((one) => SYSTEM_PATH.includes(one)) || programDirectories(settings) !== SYSTEM_PATH);
    if (!isUsual && variables.get(key)?.value !== value) variables.set(key, { value, lines: [MANAGER] });
  }
  assignAll(listSetting(settings, 'Service', 'Environment'));

  const files = listSetting(settings, 'Service', 'EnvironmentFile').flatMap(({ value, source }): EnvironmentFile[] => {
    const pattern = expandSpecifiers(value.replace(/^-/, ''), name).value;
    const file = { path: pattern, optional: value.startsWith('-'), source };
    if (!pattern.startsWith('/')) {
      ignored.push({ kind: 'relative-path', reason: 'the path is not absolute', source });
      return [];
    }
    const look = (): EnvironmentFile[] => {
      const matches = isGlob(pattern) ? expandGlob(host, pattern) : [];
      return (matches.length > 0 ? matches : [pattern]).map((path) => ({
        ...file,
        path,
        problem: load(host, path, variables, ignored),
      }));
    };
    return (isOpaque(pattern) ? undefined : ifCaptured(look)) ?? [{ ...file, uncaptured: true }];
  });

  for (const word of listSetting(settings, 'Service', 'UnsetEnvironment').flatMap(
    ({ value }) => splitWords(value, 'assignments').words,
  )) {
    const [key = ''] = word.split('=');
    if (word === key || word === `${key}=${variables.get(key)?.value}`) variables.delete(key);
  }
  return { variables, files, ignored };
});

/** What systemd sets by itself. */
function builtIn(settings: readonly UnitSetting[]): Map<string, Variable> {
  const lines = lastSetting(settings, 'Service', 'ExecSearchPath')?.lines ?? [];
  const variables = new Map<string, Variable>([['PATH', { value: programDirectories(settings).join(':'), lines }]]);
  for (const { path, variable, setting } of managedDirectories(settings)) {
    const earlier = variables.get(variable)?.value;
    variables.set(variable, { value: earlier ? `${earlier}:${path}` : path, lines: setting.lines });
  }
  for (const setting of listSetting(settings, 'Service', 'PassEnvironment')) {
    for (const name of wordsOf(setting))
      if (!variables.has(name)) variables.set(name, { value: OPAQUE, lines: setting.lines });
  }
  const credential = settings.find(({ key }) => /^(?:Load|Set|Import)Credential/.test(key));
  if (credential) variables.set('CREDENTIALS_DIRECTORY', { value: OPAQUE, lines: credential.lines });
  return variables;
}

/** Where systemd looks for a command that is given by its plain name. The service's own PATH plays no part. */
export function programDirectories(settings: readonly UnitSetting[]): readonly string[] {
  const directories = listSetting(settings, 'Service', 'ExecSearchPath').flatMap(({ value }) => value.split(':'));
  return directories.length > 0 ? directories : SYSTEM_PATH;
}

function load(host: Host, path: string, variables: Map<string, Variable>, ignored: IgnoredLine[]): string | undefined {
  const read = host.read(path);
  if (read.text === undefined) return read.problem;
  const file = parseEnvFile(path, read.text, read.text.includes('\\\n') && commentsContinue(host));
  for (const [key, variable] of file.variables) variables.set(key, variable);
  for (const line of file.ignored) ignored.push(line);
  return undefined;
}

function assign(
  { key, value, source, lines }: UnitSetting,
  unitName: string,
  variables: Map<string, Variable>,
): IgnoredLine[] {
  const { words, error } = splitWords(value, 'assignments');
  const ignored: IgnoredLine[] = error ? [{ kind: 'bad-value', reason: `it has ${error}`, key, source }] : [];
  for (const word of words) {
    const { value: assignment, unknown } = expandSpecifiers(word, unitName);
    const name = assignment.slice(0, Math.max(assignment.indexOf('='), 0));
    if (unknown) {
      ignored.push({ kind: 'bad-specifier', reason: `the value of ${name} has an unknown % specifier`, source });
    } else if (VARIABLE_NAME.test(name)) {
      variables.set(name, { value: assignment.slice(name.length + 1), lines });
    } else if (ignored.length === 0) {
      ignored.push({
        kind: 'unquoted-space',
        reason: 'from the first unquoted space on, it is no assignment',
        key,
        source,
      });
    }
  }
  return ignored;
}
