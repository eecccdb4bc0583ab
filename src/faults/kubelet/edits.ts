// How to change one of the kubelet's flags or config keys.
import type { ConfigFile } from '../../facts/kubelet/config-file.ts';
import type { KubeletSettings } from '../../facts/kubelet/settings.ts';
import type { Flag } from '../../facts/kubelet/syntax/command-line.ts';
import { FIELDS } from '../../facts/kubelet/tables/fields.ts';
import { FLAGS } from '../../facts/kubelet/tables/flags.ts';
import { possibleIn } from '../../facts/kubelet/tables/releases.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import { append, type Edit, type Fix, makeDirectory, replaceText, restart, type Step } from '../../model/fix.ts';

/** Text that means itself to YAML, systemd and a shell. */
export const INERT = /^[\w ,:=@/.-]*$/;

export function andRestart(edit: Step | undefined): Step[] | undefined {
  return edit && [edit, restart('kubelet')];
}

/** Adds a line to a drop-in of the kubelet's unit. */
export function inUnitDropIn(unit: string, name: string, line: string): Pick<Fix, 'file' | 'steps'> {
  const directory = `/etc/systemd/system/${unit}.d`;
  const file = `${directory}/${name}`;
  return { file, steps: [makeDirectory(directory), append(file, [line], '[Service]'), restart('kubelet')] };
}

/** Only where the text stands once on its line, as whole words, and not in quotes of its own. Ends in a restart. */
export function replaceWords(source: Evidence, words: string, replacement: string): Step[] | undefined {
  const [before = '', after = '', ...more] = (source.text ?? '').split(words);
  const standsAlone = before !== source.text && more.length === 0 && /^(?:$|[\s"'\\)])/.test(after);
  if (!standsAlone || /(?:^|\s)["']$/.test(before) || !INERT.test(words + replacement) || !source.line)
    return undefined;
  return andRestart(replaceText(source, words, replacement));
}

export function replaceFlag(
  { written, text, detached, source, variables }: Flag,
  replacement: string,
): Step[] | undefined {
  // A flag that is all of ${NAME} would leave an empty word behind.
  if (variables && replacement === '') return undefined;
  return replaceWords(source, text === undefined ? written : `${written}${detached ? ' ' : '='}${text}`, replacement);
}

/** Takes all of `names` out of a flag's list at once, so that the fixes for one flag share one step. */
export function removeEntries(flag: Flag, names: ReadonlySet<string>): Step[] | undefined {
  const entries = flag.text?.split(',') ?? [];
  const kept = entries.filter((entry) => !names.has(entry.split('=')[0]?.trim() ?? ''));
  if (kept.length === entries.length) return undefined;
  return replaceFlag(flag, kept.length > 0 ? `${flag.written}=${kept.join(',')}` : '');
}

/** sed finds no text in UTF-16. */
export function isEditable({ files }: KubeletSettings, { path }: Evidence): boolean {
  return files.some((file) => file.path === path && !file.utf16);
}

/** The line that kubeadm's packages leave for the operator's own flags. Their other files are overwritten. */
function extraArguments({ launch }: KubeletSettings): Evidence | undefined {
  const start = launch.unit.files.flatMap(({ settings }) => settings).findLast(({ key }) => key === 'ExecStart');
  return start?.value.includes('$KUBELET_EXTRA_ARGS')
    ? launch.environment.get('KUBELET_EXTRA_ARGS')?.lines[0]
    : undefined;
}

function yamlText(value: unknown): string {
  return typeof value === 'string' && /^[a-z/][\w:/.-]*$/i.test(value) ? value : JSON.stringify(value);
}

/** Gives a field another value, in the flag or file that wins. */
export function howToSet(kubelet: KubeletSettings, key: string, value: unknown): Fix {
  const { version } = kubelet;
  const inUse = kubelet.flags.findLast(({ spec }) => spec?.key === key && possibleIn(spec, version));
  const flagName = inUse?.name ?? [...FLAGS].find(([, spec]) => spec.key === key && possibleIn(spec, version))?.[0];
  const file = kubelet.files.findLast(({ fields }) => fields.has(key)) ?? kubelet.files.find(({ dropIn }) => !dropIn);
  if (flagName && (inUse || !file || !possibleIn(FIELDS.get(key) ?? {}, version)))
    return howToSetFlag(kubelet, flagName, String(value), inUse);
  const path = file?.path ?? kubelet.configFile;
  return {
    text: `Set ${key}: ${yamlText(value)} in ${path ?? 'a config file, and name that file with --config'}, then restart the kubelet.`,
    steps: andRestart(file && fileEdit(file, key, value)),
    file: path,
    setting: { key: `kubelet.${key}`, value: yamlText(value) },
  };
}

/** `name` has no dashes in front. */
export function howToSetFlag(
  kubelet: KubeletSettings,
  name: string,
  value: string,
  inUse = kubelet.flags.findLast((flag) => flag.name === name),
): Fix {
  const word = `--${name}=${value}`;
  const extra = extraArguments(kubelet);
  const source = inUse?.source ?? extra ?? kubelet.launch.args.at(-1)?.source;
  const opening = /^KUBELET_EXTRA_ARGS=["']?/.exec(extra?.text ?? '')?.[0];
  const isOneWord = INERT.test(word) && !word.includes(' ');
  const addition = extra && opening ? replaceText(extra, opening, `${opening}${word} `) : undefined;
  return {
    text: `${inUse ? 'Set' : 'Add'} ${word} in ${source ? place(source) : `ExecStart= of ${kubelet.launch.unit.name}`}, then restart the kubelet.`,
    steps: isOneWord ? (inUse ? replaceFlag(inUse, word) : andRestart(addition)) : undefined,
    file: source?.path,
    setting: { key: `flag.${name}`, value },
  };
}

function fileEdit({ path, fields, appendable, utf16 }: ConfigFile, key: string, value: unknown): Edit | undefined {
  const source = fields.get(key)?.source;
  const [leaf, yaml] = [key.slice(key.lastIndexOf('.') + 1), yamlText(value)];
  if (utf16) return undefined;
  if (!source) return appendable && key === leaf ? append(path, [`${key}: ${yaml}`]) : undefined;
  const isOneLine = source.text?.startsWith(`${leaf}: `) && typeof value !== 'object';
  return isOneLine && source.text && INERT.test(yaml.replaceAll('"', ''))
    ? replaceText(source, source.text, `${leaf}: ${yaml}`)
    : undefined;
}
