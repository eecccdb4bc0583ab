import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { optional } from '../src/facts/fact.ts';
import { replaceFlag, replaceWords } from '../src/facts/kubelet/edits.ts';
import {
  caution,
  firstFew,
  isNewerThanTables,
  kubeletName,
  refusal,
  releaseText,
  valueText,
  variablesOf,
  versionNeeded,
  violationFinding,
} from '../src/facts/kubelet/findings.ts';
import { type MissingFile, missingFlagFiles, unparsableProviders } from '../src/facts/kubelet/flag-files.ts';
import { type KubeletCommand, visibleCommand } from '../src/facts/kubelet/inputs.ts';
import { FLAG_RULES } from '../src/facts/kubelet/rules/flag-rules.ts';
import { violations } from '../src/facts/kubelet/rules/rule.ts';
import { loadableSettings } from '../src/facts/kubelet/settings.ts';
import { flagSupport } from '../src/facts/kubelet/support.ts';
import { type Flag, isMalformed, type StrayWord } from '../src/facts/kubelet/syntax/command-line.ts';
import { VALUE_SYNTAX } from '../src/facts/kubelet/syntax/flag-values.ts';
import { OPENSHIFT_FLAGS, SUCCESSORS } from '../src/facts/kubelet/tables/choices.ts';
import { FLAGS, type FlagSpec } from '../src/facts/kubelet/tables/flags.ts';
import { certainIn, NEWEST_RELEASE, possibleIn } from '../src/facts/kubelet/tables/releases.ts';
import { NO_SHELL, strayAdvice, valueAdvice } from '../src/facts/kubelet/typing-slips.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { type Finding, pass, warn } from '../src/model/finding.ts';
import { counted, likelyMeant } from '../src/model/text.ts';

const needs = {
  command: visibleCommand,
  support: flagSupport,
  settings: optional(loadableSettings),
  files: optional(missingFlagFiles),
  badProviders: optional(unparsableProviders),
};

export default defineCheck({
  id: 'kubelet-flags',
  title: 'the kubelet accepts its command line',
  needs,
  judge({ command, support, settings, files = [], badProviders }) {
    const oneStrayALine = new Map(command.strays.toReversed().map((stray) => [place(stray.source), stray]));
    const findings = [
      ...firstFew(oneStrayALine.values()).map((stray) => strayWord(command, stray)),
      ...firstFew(command.flags.filter((flag) => isDoubtful(command, flag))).flatMap((flag) =>
        judgeFlag(command, flag, support.get(flag.name)),
      ),
      ...(settings ? violations(FLAG_RULES, settings).map((one) => violationFinding(settings, one)) : []),
      ...firstFew(files).map((file) => missingFile(command, file)),
      ...(badProviders ? [unparsableFile(command, badProviders)] : []),
      ...(command.launch.hidden ? [findingForGap(command.launch.hidden)] : []),
      ...(isNewerThanTables(command) ? [newerThanTables(command)] : []),
    ];
    return orElse(findings, pass(`${kubeletName(command)} accepts its ${counted(command.flags.length, 'flag')}`));
  },
});

function strayWord(command: KubeletCommand, stray: StrayWord): Finding {
  const { value, source, lostBy } = stray;
  const because = `its command line holds the word ${valueText(value)}, which is neither a flag nor a flag's value`;
  return refusal(command, {
    summary: 'stray word among the flags',
    because,
    evidence: [source],
    fix: `In ${place(source)}, ${strayAdvice(stray)}.`,
    commands: lostBy && replaceWords(source, `${lostBy.written} ${value}`, `${lostBy.written}=${value}`),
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
    !certainIn(flag.spec, command.version?.minor) ||
    flag.value === undefined ||
    swallowsFlag(flag) ||
    lacksValue(command, flag)
  );
}

function judgeFlag(command: KubeletCommand, flag: Flag, supported: boolean | undefined): Finding[] {
  const { spec, written, source } = flag;
  if (!spec) return supported ? [] : [unlistedFlag(command, flag, supported === false)];
  if (supported === false || (!supported && !possibleIn(spec, command.version?.minor)))
    return [absentFlag(command, flag, spec)];
  if (!supported && !certainIn(spec, command.version?.minor)) return [versionNeeded(written, source)];
  if (lacksValue(command, flag)) {
    return [
      refusal(command, {
        summary: `${written} has no value`,
        because: `its last flag, ${written}, has no value`,
        evidence: [source],
        fix: `In ${place(source)}, write ${written}=VALUE, or remove the flag.`,
      }),
    ];
  }
  if (flag.value === undefined && !flag.opaque) return [badValue(command, flag, spec)];
  if (!swallowsFlag(flag)) return [];
  return [
    caution(command, {
      summary: `${written} has no value`,
      message: `${written} has no value of its own, so it takes the next flag, ${flag.text?.split('=')[0]}, for its value, and that flag is lost.`,
      evidence: [source],
      fix: `In ${place(source)}, write ${written}=VALUE, or remove the flag.`,
    }),
  ];
}

function absentFlag(command: KubeletCommand, flag: Flag, { since, removed, key }: FlagSpec): Finding {
  const { written, name, source } = flag;
  const minor = command.version?.minor;
  const isGone = removed !== undefined && (minor === undefined || minor >= removed);
  const history = isGone ? `, which was removed in ${releaseText(removed)}` : since ? `, which came in 1.${since}` : '';
  const successor =
    SUCCESSORS.find(([flags]) => flags.test(name))?.[1] ?? (key ? `The config file takes it as ${key}.` : '');
  return refusal(command, {
    summary: `${isGone ? 'removed' : 'unknown'} flag --${name}`,
    because: `${kubeletName(command)} has no flag ${written}${history}`,
    evidence: [source],
    fix: `Remove ${written} from ${place(source)}, then restart the kubelet.${isGone && successor ? ` ${successor}` : ''}`,
    commands: replaceFlag(flag, ''),
    byRelease: true,
    flag: name,
  });
}

function unlistedFlag(command: KubeletCommand, flag: Flag, refused: boolean): Finding {
  const { written, source } = flag;
  const current = [...FLAGS].flatMap(([name, spec]) => (possibleIn(spec, command.version?.minor) ? [name] : []));
  const meant = likelyMeant(flag.name.replace(/^-+/, ''), current);
  const advice = /[)`]$/.test(written) ? NO_SHELL : meant && `write --${meant} in place of ${written}`;
  const fix = advice ? `In ${place(source)}, ${advice}.` : `Remove ${written} from ${place(source)}.`;
  const problem = { summary: `unknown flag ${written}`, evidence: [source], fix };
  if (refused || isMalformed(flag))
    return refusal(command, { ...problem, because: `${kubeletName(command)} has no flag ${valueText(written)}` });
  const message = `No kubelet that the agent knows has the flag ${written}. Unless this build adds it, the kubelet will exit at start.`;
  return caution(command, { ...problem, message });
}

function badValue(command: KubeletCommand, flag: Flag, { type }: FlagSpec): Finding {
  const { written, text = '', source } = flag;
  const { takes } = VALUE_SYNTAX[type];
  const value = type === 'headers' ? 'value' : `value ${valueText(text)}`;
  const variables = variablesOf(flag);
  const advice = valueAdvice(text) ?? `give ${written} ${takes}`;
  return refusal(command, {
    summary: `invalid ${written}`,
    because: `it cannot read the ${value} of ${written}, which takes ${takes}`,
    evidence: [source, ...variables.evidence],
    fix: variables.fillIn
      ? `${variables.fillIn}. Or remove ${written} from ${place(source)}.`
      : `In ${place(source)}, ${advice}.${variables.note}`,
  });
}

function missingFile(command: KubeletCommand, { flag, path, problem, source }: MissingFile): Finding {
  return refusal(command, {
    summary: `a file behind --${flag} is missing`,
    because: `--${flag} needs ${path}, which ${problem}`,
    evidence: [source, { path }],
    fix: `${flag === 'lock-file' ? 'Make the folder' : 'Install'} ${path}, or correct or remove --${flag}.`,
  });
}

function unparsableFile(command: KubeletCommand, source: Evidence): Finding {
  return refusal(command, {
    summary: "the credential providers' config cannot be parsed",
    because: `${source.path} (--image-credential-provider-config) is not valid YAML or JSON`,
    evidence: [source],
    fix: `Correct the syntax of ${place(source)}. A pattern that starts with * needs quotes.`,
  });
}

function newerThanTables(command: KubeletCommand): Finding {
  return warn({
    summary: "the kubelet is newer than the agent's tables",
    message: `The agent knows kubelets up to 1.${NEWEST_RELEASE}. It cannot tell which flags, feature gates and values ${kubeletName(command)} has dropped since.`,
    fix: 'Update kubelet-preflight.',
  });
}
