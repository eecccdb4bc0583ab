import { type Evidence, place } from '../../model/evidence.ts';
import { shellQuote } from '../../model/text.ts';
import { lastingFix } from '../node/installer.ts';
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

function sed({ path, line }: Evidence, pattern: string, replacement: string): string {
  return `sed -i --follow-symlinks ${shellQuote(`${line}s|${pattern}|${replacement}|`)} ${shellQuote(path)}`;
}

/** Only where the flag stands once on its line, as it was typed, and not in quotes of its own. */
export function replaceFlag({ written, text, detached, source }: Flag, replacement: string): string[] | undefined {
  const word = text === undefined ? written : `${written}${detached ? ' ' : '='}${text}`;
  const [before = '', ...rest] = (source.text ?? '').split(word);
  if (rest.length !== 1 || /(?:^|\s)["']$/.test(before) || !INERT.test(word + replacement) || !source.line)
    return undefined;
  return [sed(source, word.replaceAll('.', '\\.'), replacement), 'systemctl daemon-reload'];
}

/** The line that kubeadm's packages leave for the operator's own flags. Their other files are overwritten. */
function extraArguments({ launch }: KubeletSettings): Evidence | undefined {
  const start = launch.unit.files.flatMap(({ settings }) => settings).findLast(({ key }) => key === 'ExecStart');
  return start?.value.includes('$KUBELET_EXTRA_ARGS')
    ? launch.environment.get('KUBELET_EXTRA_ARGS')?.lines[0]
    : undefined;
}

export function howToSet(kubelet: KubeletSettings, key: string, value: unknown): Remedy {
  const minor = kubelet.version?.minor;
  const yaml = typeof value === 'string' && /^[a-z/][\w:/.-]*$/i.test(value) ? value : JSON.stringify(value);
  const inUse = kubelet.flags.findLast(({ spec }) => spec?.key === key && possibleIn(spec, minor));
  const flagName = inUse?.name ?? [...FLAGS].find(([, spec]) => spec.key === key && possibleIn(spec, minor))?.[0];
  const file = kubelet.files.findLast(({ fields }) => fields.has(key)) ?? kubelet.files.find(({ dropIn }) => !dropIn);
  const viaFlag = flagName && (inUse || !file || !possibleIn(FIELDS.get(key) ?? {}, minor));
  const variable = KUBESPRAY_VARIABLES.get(key);

  if (viaFlag) {
    const word = `--${flagName}=${value}`;
    const source = inUse?.source ?? extraArguments(kubelet) ?? kubelet.launch.args.at(-1)?.source;
    const where = source ? place(source) : 'ExecStart= of kubelet.service';
    const edit = inUse && replaceFlag(inUse, word);
    const kubespray = variable ? `${variable}: ${yaml}` : `${word} in kubelet_custom_flags`;
    return {
      fix: `${inUse ? 'Set' : 'Add'} ${word} in ${where}, then restart the kubelet.${lastingFix(kubelet.layout, source?.path, { kubespray })}`,
      commands: edit && [...edit, RESTART],
    };
  }
  const path = file?.path ?? kubelet.configFile;
  const source = file?.fields.get(key)?.source;
  const leaf = key.slice(key.lastIndexOf('.') + 1);
  const isOneLine =
    source?.text?.startsWith(`${leaf}: `) && typeof value !== 'object' && INERT.test(yaml.replaceAll('"', ''));
  const append = `printf '\\n%s\\n' ${shellQuote(`${key}: ${yaml}`)} >> ${shellQuote(path ?? '')}`;
  const edit = source
    ? isOneLine && sed(source, `${leaf}: .*`, `${leaf}: ${yaml}`)
    : file?.appendable && key === leaf && append;
  const kubespray = variable ? `${variable}: ${yaml}` : `${key}: ${yaml} under kubelet_config_extra_args`;
  const lasting = lastingFix(kubelet.layout, path, { kubespray, okd: IN_KUBELET_CONFIG });
  return {
    fix: `Set ${key}: ${yaml} in ${path ?? 'a config file, and name that file with --config'}, then restart the kubelet.${lasting}`,
    commands: edit ? [edit, RESTART] : undefined,
  };
}
