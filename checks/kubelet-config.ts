import { defineCheck, type Outcome, orElse } from '../src/facts/check.ts';
import { ifKnown, optional } from '../src/facts/fact.ts';
import {
  API_VERSION,
  type ConfigFile,
  KIND,
  type LoadError,
  type WrongType,
} from '../src/facts/kubelet/config-file.ts';
import { type KubeletSettings, loadableSettings } from '../src/facts/kubelet/settings.ts';
import { FIELDS } from '../src/facts/kubelet/tables/fields.ts';
import { certainIn, SINCE } from '../src/facts/kubelet/tables/releases.ts';
import { andRestart, INERT, inUnitDropIn, isEditable } from '../src/faults/kubelet/edits.ts';
import { ignoredKey } from '../src/faults/kubelet/ignored-keys.ts';
import { CONFIG_RULES } from '../src/faults/kubelet/rules/config-rules.ts';
import { violations } from '../src/faults/kubelet/rules/rule.ts';
import { subordinateIdFaults } from '../src/faults/kubelet/subordinate-ids.ts';
import {
  atItsLine,
  firstFew,
  kubeletName,
  ofViolation,
  refusal,
  versionNeeded,
} from '../src/faults/kubelet/wording.ts';
import { place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { type Fix, makeDirectory, move, replaceText } from '../src/model/fix.ts';
import { clipped, counted } from '../src/model/text.ts';

const needs = { kubelet: loadableSettings, ids: optional(subordinateIdFaults) };

export default defineCheck({
  id: 'kubelet-config',
  title: "the kubelet's config loads, and its values are valid",
  needs,
  judge({ kubelet, ids = [] }) {
    const loads = kubelet.files.every((file) => !file.fault);
    const outcomes = [
      ...firstFew(kubelet.files.flatMap((file) => (file.fault ? [unloadable(kubelet, file, file.fault)] : []))),
      ...firstFew(unmendedWrongTypes(kubelet.files)).map((one) => wrongType(kubelet, one)),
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
      ...ids,
      ...(loads
        ? firstFew(violations(CONFIG_RULES, kubelet)).map((one) => ofViolation(kubelet, one, 'kubelet-setting-invalid'))
        : []),
    ];
    return orElse(
      outcomes,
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

function unloadable(
  kubelet: KubeletSettings,
  { path, dropIn }: ConfigFile,
  { kind, problem, source }: LoadError,
): Outcome {
  const flag = kubelet.flag(dropIn ? 'config-dir' : 'config');
  const restore: Fix = dropIn
    ? { text: 'Repair or remove it.' }
    : {
        text: kubelet.recovery?.config ?? 'Restore it.',
        alternatives: ['If it lies elsewhere, point --config there.'],
      };
  const ways: Record<LoadError['kind'], [summary: string, Fix]> = {
    missing: ['is missing', restore],
    unreadable: ['cannot be read', restore],
    empty: ['is empty', restore],
    'no-directory': [
      'folder is missing',
      { text: `Create ${path}.`, steps: andRestart(makeDirectory(path)), alternatives: ['Remove --config-dir.'] },
    ],
    encoding: [
      'cannot be parsed',
      { text: `Save ${path} as UTF-8. The first byte that is not lies on line ${source.line}.` },
    ],
    'zero-bytes': [
      'cannot be parsed',
      {
        ...restore,
        text: `If ${path} is in UTF-16, save it as UTF-8. Otherwise a crash has probably damaged it. ${restore.text}`,
      },
    ],
    syntax: ['cannot be parsed', { text: `Correct the syntax at or just before ${place(source)}.` }],
    header: [
      'has the wrong header',
      { text: `Start the first document of ${path} with the lines "apiVersion: ${API_VERSION}" and "kind: ${KIND}".` },
    ],
  };
  const [summary, fix] = ways[kind];
  return refusal(kubelet, {
    cause: kind === 'missing' || kind === 'no-directory' ? 'kubelet-config-missing' : 'kubelet-config-syntax',
    summary: `the kubelet's config ${summary}`,
    because: `its ${kind === 'no-directory' ? 'drop-in directory' : dropIn ? 'drop-in' : 'config'} ${path} ${problem}`,
    evidence: kind === 'missing' ? [flag?.source, source] : [source, flag?.source],
    fix: { ...fix, file: path, restores: true },
  });
}

/** Drop-ins are typed only once they are merged, so a later one can mend an earlier one. */
function unmendedWrongTypes(files: readonly ConfigFile[]): WrongType[] {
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

function wrongType(kubelet: KubeletSettings, { field, key, type, item }: WrongType): Outcome {
  const { value, text } = item;
  // The values of this field are often credentials.
  const isSecret = field === 'staticPodURLHeader';
  const source = isSecret ? { ...item.source, text: undefined } : item.source;
  if (!certainIn(FIELDS.get(field) ?? {}, kubelet.version))
    return versionNeeded(kubelet, `whether ${key} is read`, source);
  const expected =
    TYPE_NAMES.find(([pattern]) => pattern.test(type))?.[1] ?? `a whole number (${type}), without quotes`;
  const found = shapeOf(item, isSecret);
  const needsQuotes = type === 'string' && typeof value !== 'object' && !isSecret;
  const fitsBare =
    typeof value === 'string' &&
    (type === 'bool' ? /^(?:true|false)$/ : /^[1-9]\d{0,8}$/).test(value) &&
    /^(?:bool|u?int)/.test(type);
  const [was, becomes] = needsQuotes ? [`: ${text}`, `: "${text}"`] : [`: "${value}"`, `: ${value}`];
  const isMechanical =
    (needsQuotes ? INERT.test(was) : fitsBare) &&
    isEditable(kubelet, source) &&
    source.text?.replace(/^[\w./"-]+/, '') === was;
  return refusal(kubelet, {
    cause: 'kubelet-config-syntax',
    summary: `${field} has the wrong type`,
    because: `${key} in ${source.path} is ${found}, and must be ${expected}`,
    evidence: [source],
    observed: found,
    expected,
    fix: {
      text: `In ${place(source)}, ${needsQuotes ? `put the value in quotes: "${text}"` : `make ${key} ${expected}`}.`,
      steps: andRestart(isMechanical ? replaceText(source, was, becomes) : undefined),
      alternatives: needsQuotes ? [] : ['Remove it.'],
    },
  });
}

function duplicate(
  kubelet: KubeletSettings,
  { key, source, hidden, dropIn }: ConfigFile['duplicates'][number] & { dropIn: boolean },
): Outcome {
  const evidence = [hidden, source].map((one) =>
    key.startsWith('staticPodURLHeader') ? { ...one, text: undefined } : one,
  );
  const problem = {
    cause: 'kubelet-config-key-repeated',
    summary: `${key} is set twice`,
    evidence,
    fix: `Merge the two settings of ${key} in ${source.path} into one.`,
  } as const;
  if (dropIn) return refusal(kubelet, { ...problem, because: `its drop-in ${source.path} sets ${key} twice` });
  const message = `${source.path} sets ${key} twice. The kubelet uses line ${source.line}, and ignores line ${hidden.line}.`;
  return atItsLine({ ...problem, message });
}

function unreadDropIn(path: string): Outcome {
  const read = path.replace(/\.\w+$/, '.conf');
  return {
    cause: 'kubelet-drop-in-unread',
    message: `The kubelet does not read ${path}: in its drop-in directory only names that end in .conf count.`,
    evidence: [{ path }],
    fix: {
      text: `If it is meant to apply, rename it to ${read}.`,
      steps: andRestart(move(path, read)),
      onlyIf: `it is meant to apply, and there is no ${read} to keep`,
      alternatives: ['Move it out of that directory.'],
    },
  };
}

function alphaConfigDir(kubelet: KubeletSettings): Outcome[] {
  const variable = 'KUBELET_CONFIG_DROPIN_DIR_ALPHA';
  const flag = kubelet.flag('config-dir');
  const isAlpha = certainIn({ before: SINCE.configDirIsBeta }, kubelet.version);
  if (!flag?.value || !isAlpha || kubelet.launch.environment.has(variable)) return [];
  return [
    refusal(kubelet, {
      cause: 'kubelet-setting-invalid',
      summary: '--config-dir is not switched on',
      because: `${kubeletName(kubelet)} takes --config-dir only when ${variable} is in its environment`,
      evidence: [flag.source],
      fix: {
        text: `Add Environment=${variable}=on to ${kubelet.launch.unit.name} in a drop-in.`,
        ...inUnitDropIn(kubelet.launch.unit.name, '30-config-dir.conf', `Environment=${variable}=on`),
        alternatives: ['Remove --config-dir.'],
      },
    }),
  ];
}
