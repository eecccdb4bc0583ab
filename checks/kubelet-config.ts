import { defineCheck, orElse } from '../src/facts/check.ts';
import {
  API_VERSION,
  type ConfigFile,
  KIND,
  type LoadFault,
  type WrongType,
} from '../src/facts/kubelet/config-file.ts';
import {
  caution,
  firstFew,
  kubeletName,
  refusal,
  versionNeeded,
  violationFinding,
} from '../src/facts/kubelet/findings.ts';
import { ignoredKey } from '../src/facts/kubelet/ignored-keys.ts';
import { CONFIG_RULES } from '../src/facts/kubelet/rules/config-rules.ts';
import { ifKnown, violations } from '../src/facts/kubelet/rules/rule.ts';
import { type KubeletSettings, loadableSettings } from '../src/facts/kubelet/settings.ts';
import { FIELDS } from '../src/facts/kubelet/tables/fields.ts';
import { certainIn, existsIn, SINCE } from '../src/facts/kubelet/tables/releases.ts';
import { place } from '../src/model/evidence.ts';
import { type Finding, pass, warn } from '../src/model/finding.ts';
import { clipped, counted, shellQuote } from '../src/model/text.ts';

export default defineCheck({
  id: 'kubelet-config',
  title: "the kubelet's config loads, and its values are valid",
  needs: { kubelet: loadableSettings },
  judge({ kubelet }) {
    const loads = kubelet.files.every((file) => !file.fault);
    const findings = [
      ...firstFew(kubelet.files.flatMap((file) => (file.fault ? [loadFault(kubelet, file, file.fault)] : []))),
      ...firstFew(lastingWrongTypes(kubelet.files)).map((one) => wrongType(kubelet, one)),
      ...firstFew(kubelet.files.flatMap(({ dropIn, duplicates }) => duplicates.map((one) => ({ ...one, dropIn })))).map(
        (one) => duplicate(kubelet, one),
      ),
      ...firstFew(kubelet.files.flatMap(({ ignored }) => ignored)).map((one) => ignoredKey(kubelet, one)),
      ...firstFew(
        kubelet.unread.filter(
          (path) => /\.(?:ya?ml|json)$/.test(path) && !kubelet.files.some((file) => file.path === path),
        ),
      ).map(unreadDropIn),
      ...ifKnown(() => alphaConfigDir(kubelet)),
      ...(loads ? firstFew(violations(CONFIG_RULES, kubelet)).map((one) => violationFinding(kubelet, one)) : []),
    ];
    return orElse(
      findings,
      pass(observed(kubelet), { evidence: kubelet.files.slice(0, 1).map(({ path }) => ({ path })) }),
    );
  },
});

function observed({ awaited, files }: KubeletSettings): string {
  if (awaited) return `the node has not joined yet, and the installer will write ${awaited}`;
  const [first, ...rest] = files;
  if (!first) return 'the kubelet has no config file, and its flags hold valid values';
  return rest.length > 0 ? `${first.path} and ${counted(rest.length, 'drop-in')} are valid` : `${first.path} is valid`;
}

const RESTORE: Readonly<Record<string, string>> = {
  // kubeadm first makes a backup of the file, and gives up if there is none.
  kubeadm:
    'Copy it from another node. Or touch it and run "kubeadm upgrade node phase kubelet-config", which fetches it from the cluster',
  kubespray: "Restore it by running kubespray's cluster.yml for this node",
  okd: 'Restore it from another node of the same pool',
};

function loadFault(
  kubelet: KubeletSettings,
  { path, dropIn }: ConfigFile,
  { kind, problem, source }: LoadFault,
): Finding {
  const flag = kubelet.flag(dropIn ? 'config-dir' : 'config');
  const restore = dropIn
    ? 'Repair or remove it.'
    : `${RESTORE[kubelet.layout] ?? 'Restore it'}. If it lies elsewhere, point --config there.`;
  const fixes: Record<LoadFault['kind'], string> = {
    missing: restore,
    unreadable: restore,
    empty: restore,
    'no-folder': `Create ${path}, or remove --config-dir.`,
    encoding: `Save ${path} as UTF-8. The first byte that is not lies on line ${source.line}.`,
    syntax: problem.includes('NUL')
      ? `If ${path} is in UTF-16, save it as UTF-8. Otherwise a crash has probably damaged it. ${restore}`
      : `Correct the syntax at or just before ${place(source)}.`,
    header: `Start the first document of ${path} with the lines "apiVersion: ${API_VERSION}" and "kind: ${KIND}".`,
  };
  return refusal(kubelet, {
    summary: `the kubelet's config ${SUMMARIES[kind]}`,
    because: `its ${kind === 'no-folder' ? 'drop-in folder' : dropIn ? 'drop-in' : 'config'} ${path} ${problem}`,
    evidence: kind === 'missing' ? [flag?.source, source] : [source, flag?.source],
    fix: fixes[kind],
    damaged: true,
    commands: kind === 'no-folder' ? [`mkdir -p ${shellQuote(path)}`] : undefined,
  });
}

const SUMMARIES: Readonly<Record<LoadFault['kind'], string>> = {
  missing: 'is missing',
  'no-folder': 'folder is missing',
  unreadable: 'cannot be read',
  empty: 'is empty',
  encoding: 'cannot be parsed',
  syntax: 'cannot be parsed',
  header: 'has the wrong header',
};

/** Drop-ins are typed only once they are merged, so a later one can mend an earlier one. */
function lastingWrongTypes(files: readonly ConfigFile[]): WrongType[] {
  const lastSetIn = new Map(files.flatMap((file, at) => [...file.fields.keys()].map((key) => [key, at] as const)));
  return files.flatMap((file, at) =>
    file.wrongTypes.filter(({ field }) => !file.dropIn || (lastSetIn.get(field) ?? -1) < at),
  );
}

const TYPE_NAMES: readonly [RegExp, string][] = [
  [/^\[\]/, 'a list'],
  [/^(?:map|object)/, 'a map of indented "key: value" lines'],
  [/^bool/, 'true or false, without quotes'],
  [/^string/, 'text'],
  [/^duration/, 'a duration with a unit, such as 30s, 5m or 1h'],
  [/^quantity/, 'a quantity such as 512Mi'],
  [/^float/, 'a number, without quotes'],
];

function shapeOf({ value, text }: WrongType['item'], isSecret: boolean): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (value instanceof Map) return 'a map';
  if (isSecret) return 'a single value';
  return typeof value === 'string' ? `the text ${JSON.stringify(clipped(value, 80))}` : `the ${typeof value} ${text}`;
}

function wrongType(kubelet: KubeletSettings, { field, key, type, item }: WrongType): Finding {
  const { value, text } = item;
  // The values of this field are often credentials.
  const isSecret = field === 'staticPodURLHeader';
  const source = isSecret ? { ...item.source, text: undefined } : item.source;
  if (!certainIn(FIELDS.get(field) ?? {}, kubelet.version?.minor))
    return versionNeeded(`whether ${key} is read`, source);
  const expected =
    TYPE_NAMES.find(([pattern]) => pattern.test(type))?.[1] ?? `a whole number (${type}), without quotes`;
  const found = shapeOf(item, isSecret);
  const advice =
    type === 'string' && typeof value !== 'object' && !isSecret
      ? `put the value in quotes: "${text}"`
      : `make ${key} ${expected}, or remove it`;
  return refusal(kubelet, {
    summary: `${field} has the wrong type`,
    because: `${key} in ${source.path} is ${found}, and must be ${expected}`,
    evidence: [source],
    observed: found,
    expected,
    fix: `In ${place(source)}, ${advice}.`,
  });
}

function duplicate(
  kubelet: KubeletSettings,
  { key, source, hidden, dropIn }: ConfigFile['duplicates'][number] & { dropIn: boolean },
): Finding {
  const evidence = [hidden, source].map((one) =>
    key.startsWith('staticPodURLHeader') ? { ...one, text: undefined } : one,
  );
  const problem = {
    summary: `${key} is set twice`,
    evidence,
    fix: `Merge the two settings of ${key} in ${source.path} into one.`,
  };
  if (dropIn) return refusal(kubelet, { ...problem, because: `its drop-in ${source.path} sets ${key} twice` });
  const message = `${source.path} sets ${key} twice. The kubelet uses line ${source.line}, and ignores line ${hidden.line}.`;
  return caution(kubelet, { ...problem, message });
}

function unreadDropIn(path: string): Finding {
  return warn({
    summary: 'a drop-in of the kubelet is not read',
    message: `The kubelet does not read ${path}: in its drop-in folder only names that end in .conf count.`,
    evidence: [{ path }],
    fix: `If it is meant to apply, rename it to ${path.replace(/\.\w+$/, '.conf')}. Otherwise move it out of that folder.`,
  });
}

function alphaConfigDir(kubelet: KubeletSettings): Finding[] {
  const variable = 'KUBELET_CONFIG_DROPIN_DIR_ALPHA';
  const flag = kubelet.flag('config-dir');
  const isAlpha = kubelet.version && existsIn({ removed: SINCE.configDirIsBeta }, kubelet.version.minor);
  if (!flag?.value || !isAlpha || kubelet.launch.environment.has(variable)) return [];
  return [
    refusal(kubelet, {
      summary: '--config-dir is not switched on',
      because: `${kubeletName(kubelet)} takes --config-dir only when ${variable} is in its environment`,
      evidence: [flag.source],
      fix: `Add Environment=${variable}=on to kubelet.service in a drop-in, or remove --config-dir.`,
    }),
  ];
}
