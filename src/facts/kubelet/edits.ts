import { type Evidence, place } from '../../model/evidence.ts';
import { shellQuote } from '../../model/text.ts';
import { lastingFix } from '../node/installer.ts';
import { commentOut, replaceOnLine } from '../system/line-edits.ts';
import type { ConfigFile } from './config-file.ts';
import type { KubeletSettings } from './settings.ts';
import type { Flag } from './syntax/command-line.ts';
import { FIELDS } from './tables/fields.ts';
import { FLAGS } from './tables/flags.ts';
import { possibleIn, table } from './tables/releases.ts';

export interface Remedy {
  fix: string;
  commands?: string[];
}

const KUBESPRAY_VARIABLES = table({
  cgroupDriver: 'kubelet_cgroup_driver',
  containerRuntimeEndpoint: 'cri_socket',
  failSwapOn: 'kubelet_fail_swap_on',
  maxPods: 'kubelet_max_pods',
  protectKernelDefaults: 'kubelet_protect_kernel_defaults',
  resolvConf: 'kube_resolv_conf',
});

export const IN_KUBELET_CONFIG = "make the same change in the KubeletConfig resource of this node's pool";
const RESTART = 'systemctl restart kubelet';
/** Text that means itself to sed, YAML, systemd and a shell. */
const INERT = /^[\w ,:=@/.-]*$/;

/** The commands that make an edited file count. systemd reads environment files and scripts anew at each start. */
function andRestart(edit: string, { path }: Evidence): string[] {
  return [edit, ...(path.includes('/systemd/') ? ['systemctl daemon-reload'] : []), RESTART];
}

/** Only where the text stands once on its line, as whole words, and not in quotes of its own. */
export function replaceWords(source: Evidence, words: string, replacement: string): string[] | undefined {
  const [before = '', after = '', ...more] = (source.text ?? '').split(words);
  const standsAlone = before !== source.text && more.length === 0 && /^(?:$|[\s"'\\)])/.test(after);
  if (!standsAlone || /(?:^|\s)["']$/.test(before) || !INERT.test(words + replacement) || !source.line)
    return undefined;
  return andRestart(replaceOnLine(source, words.replaceAll('.', '\\.'), replacement), source);
}

export function replaceFlag(
  { written, text, detached, source, variables }: Flag,
  replacement: string,
): string[] | undefined {
  // A flag that is all of ${NAME} would leave an empty word behind.
  if (variables && replacement === '') return undefined;
  return replaceWords(source, text === undefined ? written : `${written}${detached ? ' ' : '='}${text}`, replacement);
}

/** Only where a gate has a line of YAML, or a flag, to itself. */
export function removeGate({ flags, files }: KubeletSettings, name: string, source: Evidence): string[] | undefined {
  const flag = flags.find(
    (one) => one.name === 'feature-gates' && one.source === source && one.value instanceof Map && one.value.has(name),
  );
  if (flag) return flag.text?.includes(',') ? undefined : replaceFlag(flag, '');
  const isEditable = files.some(({ path, appendable, utf16 }) => path === source.path && appendable && !utf16);
  const isAlone = /^(\w+): +\w+$/.exec(source.text ?? '')?.[1] === name;
  return isEditable && isAlone ? andRestart(commentOut(source), source) : undefined;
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

export function howToSet(kubelet: KubeletSettings, key: string, value: unknown): Remedy {
  const { version } = kubelet;
  const inUse = kubelet.flags.findLast(({ spec }) => spec?.key === key && possibleIn(spec, version));
  const flagName = inUse?.name ?? [...FLAGS].find(([, spec]) => spec.key === key && possibleIn(spec, version))?.[0];
  const file = kubelet.files.findLast(({ fields }) => fields.has(key)) ?? kubelet.files.find(({ dropIn }) => !dropIn);
  const viaFlag = flagName && (inUse || !file || !possibleIn(FIELDS.get(key) ?? {}, version));
  const variable = KUBESPRAY_VARIABLES.get(key);
  const kubespray = variable && `${variable}: ${yamlText(value)}`;
  return viaFlag
    ? setByFlag(kubelet, inUse, `--${flagName}=${value}`, kubespray)
    : setInFile(kubelet, file, key, value, kubespray);
}

function setByFlag(
  kubelet: KubeletSettings,
  inUse: Flag | undefined,
  word: string,
  kubespray = `${word} in kubelet_custom_flags`,
): Remedy {
  const source = inUse?.source ?? extraArguments(kubelet) ?? kubelet.launch.args.at(-1)?.source;
  const where = source ? place(source) : 'ExecStart= of kubelet.service';
  return {
    fix: `${inUse ? 'Set' : 'Add'} ${word} in ${where}, then restart the kubelet.${lastingFix(kubelet.layout, source?.path, { kubespray })}`,
    commands: inUse && replaceFlag(inUse, word),
  };
}

function setInFile(
  kubelet: KubeletSettings,
  file: ConfigFile | undefined,
  key: string,
  value: unknown,
  variable?: string,
): Remedy {
  const path = file?.path ?? kubelet.configFile;
  const line = `${key}: ${yamlText(value)}`;
  const kubespray = variable ?? `${line} under kubelet_config_extra_args`;
  const lasting = lastingFix(kubelet.layout, path, { kubespray, okd: IN_KUBELET_CONFIG });
  const edit = file && !file.utf16 && fileEdit(file, key, value);
  return {
    fix: `Set ${line} in ${path ?? 'a config file, and name that file with --config'}, then restart the kubelet.${lasting}`,
    commands: edit ? [edit, RESTART] : undefined,
  };
}

function fileEdit({ path, fields, appendable }: ConfigFile, key: string, value: unknown): string | undefined {
  const source = fields.get(key)?.source;
  const [leaf, yaml] = [key.slice(key.lastIndexOf('.') + 1), yamlText(value)];
  if (!source) {
    const append = `printf '\\n%s\\n' ${shellQuote(`${key}: ${yaml}`)} >> ${shellQuote(path)}`;
    return appendable && key === leaf ? append : undefined;
  }
  const isOneLine =
    source.text?.startsWith(`${leaf}: `) && typeof value !== 'object' && INERT.test(yaml.replaceAll('"', ''));
  return isOneLine ? replaceOnLine(source, `${leaf}: .*`, `${leaf}: ${yaml}`) : undefined;
}
