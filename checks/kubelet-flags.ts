import { defineCheck, findingForGap, type Outcome, orElse } from '../src/facts/check.ts';
import { optional } from '../src/facts/fact.ts';
import { type MissingFile, missingFlagFiles, unparsableProviders } from '../src/facts/kubelet/flag-files.ts';
import { type KubeletCommand, visibleCommand } from '../src/facts/kubelet/inputs.ts';
import { loadableSettings } from '../src/facts/kubelet/settings.ts';
import { flagSupport } from '../src/facts/kubelet/support.ts';
import { type Flag, isMalformed, type StrayWord } from '../src/facts/kubelet/syntax/command-line.ts';
import { VALUE_SYNTAX } from '../src/facts/kubelet/syntax/flag-values.ts';
import { OPENSHIFT_FLAGS } from '../src/facts/kubelet/tables/choices.ts';
import { FLAGS, type FlagSpec } from '../src/facts/kubelet/tables/flags.ts';
import { certainIn, isNewerThanTables, NEWEST_RELEASE, possibleIn } from '../src/facts/kubelet/tables/releases.ts';
import { andRestart, replaceFlag, replaceWords } from '../src/faults/kubelet/edits.ts';
import { providerFaults } from '../src/faults/kubelet/providers.ts';
import { FLAG_RULES } from '../src/faults/kubelet/rules/flag-rules.ts';
import { violations } from '../src/faults/kubelet/rules/rule.ts';
import { NO_SHELL, strayAdvice, valueAdvice } from '../src/faults/kubelet/typing-slips.ts';
import {
  atItsLine,
  firstFew,
  kubeletName,
  ofViolation,
  refusal,
  releaseText,
  tooNew,
  valueText,
  variablesOf,
  versionNeeded,
} from '../src/faults/kubelet/wording.ts';
import type { CauseId } from '../src/model/causes/index.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { makeDirectory, strip } from '../src/model/fix.ts';
import { counted, likelyMeant } from '../src/model/text.ts';

/** What took the place of removed flags. */
const SUCCESSORS: readonly [RegExp, string][] = [
  [
    /^(?:network-plugin|cni-)/,
    "The runtime now loads the CNI plugins, from the directories in the runtime's own config.",
  ],
  [/^(?:docker|image-pull-progress)/, 'Docker now needs cri-dockerd, which has such options of its own.'],
  [/^container-runtime$/, '--container-runtime-endpoint alone now selects the runtime.'],
  [/^pod-infra-container-image$/, "The runtime's own config names the pause image."],
  [
    /logtostderr|^(?:log-(?:dir|file|backtrace)|skip-|stderrthreshold)/,
    'The kubelet now always logs to standard error.',
  ],
  [/^cloud-config$/, "The cloud's controller manager reads that file now."],
  [/^register-schedulable$/, 'Use registerWithTaints in the config file.'],
  [/^experimental-bootstrap-kubeconfig$/, 'It is now called --bootstrap-kubeconfig.'],
];

/** By the start of a flag's name. */
function causeFor(name: string, otherwise: CauseId): CauseId {
  if (name.startsWith('cloud-')) return 'cloud-provider-unusable';
  return name.startsWith('image-credential-') ? 'image-credential-provider-unusable' : otherwise;
}

const needs = {
  command: visibleCommand,
  support: flagSupport,
  settings: optional(loadableSettings),
  files: optional(missingFlagFiles),
  badProviders: optional(unparsableProviders),
  providers: optional(providerFaults),
};

export default defineCheck({
  id: 'kubelet-flags',
  title: 'the kubelet accepts its command line',
  needs,
  judge({ command, support, settings, files = [], badProviders, providers = [] }) {
    const oneStrayALine = new Map(command.strays.toReversed().map((stray) => [place(stray.source), stray]));
    const outcomes = [
      ...firstFew(oneStrayALine.values()).map((stray) => strayWord(command, stray)),
      ...firstFew(command.flags.filter((flag) => isDoubtful(command, flag))).flatMap((flag) =>
        judgeFlag(command, flag, support.get(flag.name)),
      ),
      ...(settings
        ? violations(FLAG_RULES, settings).map((one) =>
            ofViolation(settings, one, causeFor(one.rule.key.slice(2), 'kubelet-flag-invalid')),
          )
        : []),
      ...firstFew(files).map((file) => missingFile(command, file)),
      ...(badProviders ? [unparsableFile(command, badProviders)] : providers),
      ...(command.launch.hidden ? [findingForGap(command.launch.hidden)] : []),
      ...(isNewerThanTables(command.version) ? [newerThanTables(command)] : []),
    ];
    return orElse(outcomes, pass(`${kubeletName(command)} accepts its ${counted(command.flags.length, 'flag')}`));
  },
});

function strayWord(command: KubeletCommand, stray: StrayWord): Outcome {
  const { value, source, lostBy } = stray;
  const because = `its command line holds the word ${valueText(value)}, which is neither a flag nor a flag's value`;
  return refusal(command, {
    cause: 'kubelet-stray-argument',
    summary: 'stray word among the flags',
    because,
    evidence: [source],
    fix: {
      text: `In ${place(source)}, ${strayAdvice(stray)}.`,
      steps: lostBy
        ? replaceWords(source, `${lostBy.written} ${value}`, `${lostBy.written}=${value}`)
        : andRestart(value.endsWith('\r') ? strip(source.path, 'carriage-returns') : undefined),
    },
  });
}

function swallowsFlag({ detached, text }: Flag): boolean {
  return detached && Boolean(text?.startsWith('--'));
}

/** After loading its config the kubelet parses its flags again, and then takes the logging library's switches for flags with a value. */
function lacksValue({ flags }: KubeletCommand, flag: Flag): boolean {
  const isLoggingSwitch =
    /^(?:also)?logtostderr$/.test(flag.name) && flag === flags.at(-1) && flags.some(({ name }) => name === 'config');
  return flag.text === undefined && (flag.value === undefined || isLoggingSwitch);
}

function isDoubtful(command: KubeletCommand, flag: Flag): boolean {
  if (!flag.spec) return !(command.openshift && OPENSHIFT_FLAGS.includes(flag.name));
  return (
    !certainIn(flag.spec, command.version) ||
    flag.value === undefined ||
    swallowsFlag(flag) ||
    lacksValue(command, flag)
  );
}

function judgeFlag(command: KubeletCommand, flag: Flag, supported: boolean | undefined): Outcome[] {
  const { spec, written, source } = flag;
  if (!spec && supported === undefined && !isMalformed(flag) && isNewerThanTables(command.version))
    return [tooNew(`the flag ${valueText(written)}`, source)];
  if (!spec) return supported ? [] : [unlistedFlag(command, flag, supported === false)];
  if (supported === false || (!supported && !possibleIn(spec, command.version)))
    return [absentFlag(command, flag, spec)];
  if (!supported && !certainIn(spec, command.version)) return [versionNeeded(command, written, source)];
  const valueless = {
    cause: 'kubelet-flag-invalid',
    summary: `${written} has no value`,
    evidence: [source],
    fix: { text: `In ${place(source)}, write ${written}=VALUE.`, alternatives: ['Remove the flag.'] },
  } as const;
  if (lacksValue(command, flag))
    return [refusal(command, { ...valueless, because: `its last flag, ${written}, has no value` })];
  if (flag.value === undefined && !flag.opaque) return [badValue(command, flag, spec)];
  if (!swallowsFlag(flag)) return [];
  const message = `${written} has no value of its own, so it takes the next flag, ${flag.text?.split('=')[0]}, for its value, and that flag is lost.`;
  return [atItsLine({ ...valueless, message })];
}

function absentFlag(command: KubeletCommand, flag: Flag, { since, before, key }: FlagSpec): Outcome {
  const { written, name, source } = flag;
  const isGone = before !== undefined && possibleIn({ since: before }, command.version);
  const history = isGone ? `, which was removed in ${releaseText(before)}` : since ? `, which came in ${since}` : '';
  const successor =
    SUCCESSORS.find(([flags]) => flags.test(name))?.[1] ?? (key ? `The config file takes it as ${key}.` : '');
  return refusal(command, {
    cause: 'kubelet-flag-unknown',
    summary: `${isGone ? 'removed' : 'unknown'} flag --${name}`,
    because: `${kubeletName(command)} has no flag ${written}${history}`,
    evidence: [source],
    fix: {
      text: `Remove ${written} from ${place(source)}, then restart the kubelet.${isGone && successor ? ` ${successor}` : ''}`,
      steps: replaceFlag(flag, ''),
      setting: { key: `flag.${name}` },
    },
  });
}

function unlistedFlag(command: KubeletCommand, flag: Flag, refused: boolean): Outcome {
  const { written, source } = flag;
  const current = [...FLAGS].flatMap(([name, spec]) => (possibleIn(spec, command.version) ? [name] : []));
  const meant = likelyMeant(flag.name.replace(/^-+/, ''), current);
  const isShell = /[)`]$/.test(written);
  const advice = isShell ? NO_SHELL : meant && `write --${meant} in place of ${written}`;
  const respelt = meant ? `--${meant}${flag.text === undefined ? '' : `=${flag.text}`}` : '';
  const fix = {
    text: advice ? `In ${place(source)}, ${advice}.` : `Remove ${written} from ${place(source)}.`,
    steps: isShell ? undefined : replaceFlag(flag, respelt),
    // Wrong dashes alone leave no doubt.
    onlyIf:
      meant === flag.name.replace(/^-+/, '')
        ? undefined
        : meant
          ? `--${meant} was meant`
          : 'the node can do without that flag',
  };
  const problem = {
    cause: 'kubelet-flag-unknown',
    summary: `unknown flag ${written}`,
    evidence: [source],
    fix,
  } as const;
  if (refused || isMalformed(flag))
    return refusal(command, { ...problem, because: `${kubeletName(command)} has no flag ${valueText(written)}` });
  const message = `No kubelet that the agent knows has the flag ${written}. Unless this build adds it, the kubelet will exit at start.`;
  return atItsLine({ ...problem, message });
}

function badValue(command: KubeletCommand, flag: Flag, { type }: FlagSpec): Outcome {
  const { written, text = '', source } = flag;
  const { takes } = VALUE_SYNTAX[type];
  const value = type === 'headers' ? 'value' : `value ${valueText(text)}`;
  const variables = variablesOf(flag);
  const advice = valueAdvice(text) ?? `give ${written} ${takes}`;
  return refusal(command, {
    cause: 'kubelet-flag-invalid',
    summary: `invalid ${written}`,
    because: `it cannot read the ${value} of ${written}, which takes ${takes}`,
    evidence: [source, ...variables.evidence],
    fix: variables.fillIn
      ? { text: `${variables.fillIn}.`, alternatives: [`Remove ${written} from ${place(source)}.`] }
      : `In ${place(source)}, ${advice}.${variables.note}`,
  });
}

function missingFile(command: KubeletCommand, { flag, path, problem, source }: MissingFile): Outcome {
  return refusal(command, {
    cause: causeFor(flag, 'lock-file-directory-missing'),
    summary: `a file behind --${flag} is missing`,
    because: `--${flag} needs ${path}, which ${problem}`,
    evidence: [source, { path }],
    fix: {
      text: `${flag === 'lock-file' ? 'Make the directory' : 'Install'} ${path}.`,
      steps: andRestart(flag === 'lock-file' ? makeDirectory(path) : undefined),
      alternatives: [`Correct or remove --${flag}.`],
      file: path,
    },
  });
}

function unparsableFile(command: KubeletCommand, source: Evidence): Outcome {
  return refusal(command, {
    cause: 'image-credential-provider-unusable',
    summary: "the credential providers' config cannot be parsed",
    because: `${source.path} (--image-credential-provider-config) is not valid YAML or JSON`,
    evidence: [source],
    fix: `Correct the syntax of ${place(source)}. A pattern that starts with * needs quotes.`,
  });
}

function newerThanTables(command: KubeletCommand): Outcome {
  return {
    cause: 'kubelet-newer-than-agent',
    message: `The agent knows kubelets up to ${NEWEST_RELEASE}. It cannot tell which flags, feature gates and values ${kubeletName(command)} has dropped since.`,
  };
}
