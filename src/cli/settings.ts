import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Config } from '../config/parse.ts';
import { apiServerUrl, unknownName } from '../config/values.ts';
import { distrust } from '../host/trust.ts';
import { DURATION_FORMS, parseDuration } from '../model/duration.ts';
import { UsageError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { DEFAULT_CHECKS_DIR, DEFAULT_CONFIG_FILE, DEFAULT_SETTINGS, type Settings } from '../model/settings.ts';
import { printable } from '../model/text.ts';
import { parseVersion, VERSIONED_PROGRAMS } from '../model/version.ts';
import { readInputText } from './input.ts';
import { LOG_LEVELS, type LogLevel } from './log.ts';

type Assumptions = Pick<Settings, 'assume' | 'installed'>;

export interface SettingsOptions
  extends Partial<Pick<Settings, 'only' | 'skip' | 'binDir' | 'apiServer' | 'checksDir' | 'installConfig'>> {
  config?: string;
  assume?: Assumptions;
  trial?: boolean;
  previewsUpgrade?: boolean;
  /** The command as it was pasted, or `-` for standard input. */
  join?: string;
  logLevel?: LogLevel;
}

const CONFIG_HELP = `the agent's own settings; flags win (default: ${DEFAULT_CONFIG_FILE})`;
export const CHECKS_DIR_HELP = `plugins, on this machine (default: ${DEFAULT_CHECKS_DIR})`;

export function addSettingsOptions(command: Command): Command {
  return command
    .option(
      '--assume <name=version>',
      `a version to upgrade to, or one that the host cannot tell, or both as OLD..NEW; repeatable (${VERSIONED_PROGRAMS.join(', ')})`,
      addAssumption,
    )
    .option('--bin-dir <dir>', 'where the installer put the programs; found from the units by default', absolutePath)
    .option('--api-server <url>', "found from kubeconfigs and OKD's files by default", serverUrl)
    .option('--config <file>', CONFIG_HELP)
    .addOption(new Option('--log-level <level>', 'log to standard error').choices(LOG_LEVELS));
}

export function addPluginOptions(command: Command): Command {
  return command.option('--checks-dir <dir>', CHECKS_DIR_HELP).option('--config <file>', CONFIG_HELP);
}

/** The config file, with the flags laid over it. A snapshot's `recorded` settings replace this machine's default file. */
export async function loadConfig(options: SettingsOptions, recorded?: Settings): Promise<Config> {
  const path = options.config ?? (!recorded && existsSync(DEFAULT_CONFIG_FILE) ? DEFAULT_CONFIG_FILE : undefined);
  const { settings: base, verifyIds } =
    path === undefined
      ? { settings: recorded ?? DEFAULT_SETTINGS, verifyIds: () => undefined }
      : await readConfig(path);
  const only = options.only ?? base.only;
  const join = options.join === undefined ? undefined : await (await import('./join.ts')).readJoin(options.join);
  const askedFor = [...(options.trial ? ['trial-pod'] : []), ...(join ? ['api-dns', 'join'] : [])];
  const settings: Settings = {
    ...base,
    trial: options.trial ?? false,
    previewsUpgrade: options.previewsUpgrade ?? false,
    join,
    only: only.length > 0 ? [...new Set([...only, ...askedFor])] : only,
    skip: [...base.skip.filter((id) => !only.includes(id)), ...(options.skip ?? [])],
    binDir: options.binDir ?? base.binDir,
    apiServer: join?.server ?? options.apiServer ?? base.apiServer,
    checksDir: options.checksDir ?? base.checksDir,
    assume: { ...recorded?.assume, ...options.assume?.assume },
    installed: { ...recorded?.assume, ...recorded?.installed, ...options.assume?.installed },
    installConfig: options.installConfig && resolve(options.installConfig),
  };
  return { settings, verifyIds };
}

async function readConfig(path: string): Promise<Config> {
  const text = readInputText(path, LIMITS.yamlBytes);
  const doubt = text === '' ? undefined : distrust(path);
  if (doubt) throw new UsageError(`the config ${path} is not safe to use: ${doubt}`);
  const config = (await import('../config/parse.ts')).parseConfig(path, text);
  for (const warning of config.warnings ?? []) process.stderr.write(`kubelet-preflight: ${printable(warning)}\n`);
  return config;
}

function addAssumption(text: string, earlier?: Assumptions): Assumptions {
  const [name = '', numbers = ''] = text.split('=');
  const program = VERSIONED_PROGRAMS.find((one) => one === name);
  if (!program) throw new InvalidArgumentError(unknownName('program', name, VERSIONED_PROGRAMS));
  const versions = numbers
    .split('..')
    .map((number) => (isVersionOf(program, number) ? parseVersion(number) : undefined));
  if (versions.length > 2 || versions.includes(undefined))
    throw new InvalidArgumentError(`Give a version, as in ${name}=1.2.3, or an upgrade, as in ${name}=1.2.3..1.3.0.`);
  return {
    assume: { ...earlier?.assume, [program]: versions.at(-1) },
    installed: { ...earlier?.installed, ...(versions.length > 1 && { [program]: versions[0] }) },
  };
}

/** A slip such as 135.0, or a dash between two versions, would otherwise be judged as some other release. */
function isVersionOf(program: string, text: string): boolean {
  return (program === 'kubelet' ? /^v?1\.(?!.*-v?1\.[1-9]\d\.\d+$)/ : /^v?\d/).test(text);
}

function absolutePath(text: string): string {
  if (!text.startsWith('/')) throw new InvalidArgumentError('Give an absolute path, as the host spells it.');
  return text;
}

function serverUrl(text: string): string {
  const url = apiServerUrl(text);
  if (!url) throw new InvalidArgumentError('Give a URL such as https://api.example.com:6443.');
  return url;
}

export function durationArgument(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError(`Give ${DURATION_FORMS}.`);
  return ms;
}

export function idList(text: string, earlier: readonly string[] = []): string[] {
  const ids = text
    .split(',')
    .map((id) => id.trim())
    .filter(Boolean);
  if (ids.length === 0) throw new InvalidArgumentError('Give at least one check id.');
  return [...earlier, ...ids];
}
