import { defineCheck, type Outcome, orElse } from '../src/facts/check.ts';
import { gateDefault, gateState, isLocked } from '../src/facts/kubelet/gates.ts';
import { type KubeletSettings, loadableSettings } from '../src/facts/kubelet/settings.ts';
import { gateSupport } from '../src/facts/kubelet/support.ts';
import { OPENSHIFT_UNLOCKED_GATES } from '../src/facts/kubelet/tables/choices.ts';
import { GATE_DEPENDENCIES } from '../src/facts/kubelet/tables/gate-dependencies.ts';
import { GATES, type GateSpec } from '../src/facts/kubelet/tables/gates.ts';
import { certainIn, isNewerThanTables, possibleIn, SINCE } from '../src/facts/kubelet/tables/releases.ts';
import type { Entries } from '../src/facts/kubelet/values.ts';
import { andRestart, removeEntries } from '../src/faults/kubelet/edits.ts';
import {
  atItsLine,
  firstFew,
  kubeletName,
  refusal,
  releaseText,
  tooNew,
  versionNeeded,
} from '../src/faults/kubelet/wording.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { pass, skip } from '../src/model/finding.ts';
import { commentOut, type Fix, replaceText } from '../src/model/fix.ts';
import { clipped, counted, likelyMeant, listed } from '../src/model/text.ts';
import { type Version, within } from '../src/model/version.ts';

interface Gate {
  name: string;
  on: boolean;
  source: Evidence;
}

const setting = { key: 'kubelet.featureGates' } as const;
/** How many older releases still get patches, and so may have been given a new gate. */
const PATCHED_RELEASES = 4;

export default defineCheck({
  id: 'feature-gates',
  title: 'the kubelet knows its feature gates, and accepts their values',
  needs: { kubelet: loadableSettings, support: gateSupport },
  judge({ kubelet, support }) {
    const set = kubelet.map<boolean>('featureGates');
    const gates = [...set].flatMap(([name, { value, source }]) => (source ? [{ name, on: value, source }] : []));
    const doubtful = [...gates, ...overriddenInFile(kubelet, set)].filter(
      (gate) => !support.get(gate.name) && !isAccepted(kubelet, gate),
    );
    const listedNames = new Set(doubtful.map(({ name }) => name).filter((name) => GATES.has(name)));
    const outcomes = [
      ...firstFew(doubtful).map((gate) =>
        judgeGate(kubelet, gate, removal(kubelet, gate, listedNames), support.has(gate.name)),
      ),
      ...unmetDependencies(kubelet, set),
    ];
    const observed =
      gates.length > 0
        ? `${kubeletName(kubelet)} accepts its ${counted(gates.length, 'feature gate')}`
        : 'no feature gate is set';
    const unloadable = kubelet.files.find((file) => file.fault);
    return orElse(
      outcomes,
      unloadable ? skip(`the kubelet cannot load ${unloadable.path} (see kubelet-config)`) : pass(observed),
    );
  },
});

/** Newer kubelets try the gates of their config file before anything can override them. */
function overriddenInFile({ files, version }: KubeletSettings, set: Entries<boolean>): Gate[] {
  const written = files.find((file) => !file.dropIn)?.fields.get('featureGates')?.value;
  if (!(written instanceof Map) || !certainIn({ since: SINCE.triesFileGatesAlone }, version)) return [];
  return [...written].flatMap(([name, { value, source }]) =>
    set.get(name)?.source === source ? [] : [{ name, on: value === true, source }],
  );
}

function isAccepted({ version, openshift }: KubeletSettings, { name, on }: Gate): boolean {
  const spec = GATES.get(name);
  // OpenShift's kubelet only logs a gate that it does not know, and its cluster passes it many.
  if (!spec || !possibleIn(spec, version)) return openshift;
  if (!version) return spec.locked === undefined && (openshift || certainIn(spec, undefined));
  if (openshift && OPENSHIFT_UNLOCKED_GATES.includes(name)) return true;
  return !isLocked(spec, version) || on === gateDefault(spec, version);
}

/** `refused` means that the installed kubelet itself said so. */
function judgeGate(kubelet: KubeletSettings, gate: Gate, fix: Fix, refused: boolean): Outcome {
  const spec = GATES.get(gate.name);
  if (!spec && !refused && isNewerThanTables(kubelet.version))
    return tooNew(`the feature gate ${clipped(gate.name, 80)}`, gate.source);
  if (!spec) return unlisted(kubelet, gate, refused);
  if (!kubelet.version) return versionNeeded(kubelet, `the feature gate ${gate.name}`, gate.source);
  return within(kubelet.version, spec)
    ? locked(kubelet, gate, fix, spec)
    : absent(kubelet, gate, fix, refused ? { ...spec, backportable: undefined } : spec, kubelet.version);
}

/** Steps only for a flag, or where the gate has a line of block YAML to itself. */
function removal(kubelet: KubeletSettings, { name, source }: Gate, all: ReadonlySet<string>): Fix {
  const flag = kubelet.flags.find(
    (one) => one.name === 'feature-gates' && one.source === source && one.value instanceof Map && one.value.has(name),
  );
  const isBlock = kubelet.files.some(({ path, appendable, utf16 }) => path === source.path && appendable && !utf16);
  const isAlone = isBlock && /^(\w+): +\w+$/.exec(source.text ?? '')?.[1] === name;
  const steps = flag ? removeEntries(flag, all) : andRestart(isAlone ? commentOut(source) : undefined);
  return {
    text: `Remove ${name} from ${place(source)}, then restart the kubelet.`,
    steps,
    setting: { ...setting, entry: name },
  };
}

function locked(kubelet: KubeletSettings, gate: Gate, fix: Fix, spec: GateSpec): Outcome {
  const { openshift, version } = kubelet;
  const problem = {
    cause: 'feature-gate-locked',
    evidence: [gate.source],
    fix,
    summary: `locked feature gate ${gate.name}`,
  } as const;
  const because = `the feature gate ${gate.name} is set to ${gate.on}, and has been locked to ${!gate.on} since ${releaseText(spec.locked ?? '')}`;
  if (openshift && spec.locked === `1.${version?.minor}` && certainIn({ since: SINCE.openShiftUnlocksGates }, version))
    return atItsLine({
      ...problem,
      message: `Unless OpenShift has unlocked it for this release, the kubelet will exit at start, because ${because}.`,
    });
  return refusal(kubelet, {
    ...problem,
    because,
    observed: `${gate.name}=${gate.on}`,
    expected: `${gate.name}=${!gate.on}, or not set`,
  });
}

function absent(
  kubelet: KubeletSettings,
  gate: Gate,
  fix: Fix,
  { since, before = '', backportable }: GateSpec,
  version: Version,
): Outcome {
  const isGone = within(version, { since });
  const history = isGone ? `was removed in ${releaseText(before)}` : `came in ${since}`;
  const summary = `${isGone ? 'removed' : 'unknown'} feature gate ${gate.name}`;
  const problem = { cause: 'feature-gate-unknown', summary, evidence: [gate.source], fix } as const;
  if (isGone || !backportable || !within({ ...version, minor: version.minor + PATCHED_RELEASES }, { since })) {
    const because = `${kubeletName(kubelet)} has no feature gate ${gate.name}, which ${history}`;
    return refusal(kubelet, { ...problem, because });
  }
  const message = `The feature gate ${gate.name} ${history}. Unless a patch release gave it to ${kubeletName(kubelet)}, the kubelet will exit at start.`;
  return atItsLine({ ...problem, message });
}

function unlisted(kubelet: KubeletSettings, { name, source }: Gate, refused: boolean): Outcome {
  const current = [...GATES].flatMap(([known, spec]) => (possibleIn(spec, kubelet.version) ? [known] : []));
  const [meant, shortName] = [likelyMeant(name, current), clipped(name, 80)];
  const text = meant
    ? `In ${place(source)}, write ${meant} in place of ${shortName}.`
    : `Remove ${shortName} from ${place(source)}.`;
  const problem = {
    cause: 'feature-gate-unknown',
    summary: `unknown feature gate ${shortName}`,
    evidence: [source],
    fix: { text, setting },
  } as const;
  if (refused)
    return refusal(kubelet, {
      ...problem,
      because: `${kubeletName(kubelet)} has no feature gate ${shortName}`,
    });
  return atItsLine({
    ...problem,
    message: `No kubelet that the agent knows has the feature gate ${shortName}. Unless this build adds it, the kubelet will exit at start.`,
  });
}

/** The kubelet tests the gates of its flags alone, and then all of them together. */
function unmetDependencies(kubelet: KubeletSettings, set: Entries<boolean>): Outcome[] {
  const { version } = kubelet;
  if (!version || isNewerThanTables(version)) return [];
  const flagged = new Map([...set].filter(([, { name }]) => name.startsWith('--')));
  const unmet = GATE_DEPENDENCIES.filter((row) => within(version, row)).flatMap(({ gate, needs }) => {
    const [user, needed] =
      [set, flagged]
        .map((gates) => [gate, needs].map((name) => gateState(name, gates, version, kubelet.openshift)))
        .find(([one, other]) => one?.value === true && other?.value === false) ?? [];
    const source = needed?.source ?? user?.source;
    return source ? [{ gate, needs, source, turnedOn: user?.source, turnedOff: needed?.source }] : [];
  });
  const firsts = unmet.filter((one) => one === unmet.find(({ needs }) => needs === one.needs));
  return firsts.map(({ needs, source, turnedOff }) => {
    const users = unmet.filter((one) => one.needs === needs);
    const names = listed(users.map(({ gate }) => gate));
    const states = listed(users.map(({ gate, turnedOn }) => `${gate} (on${turnedOn ? '' : ' by default'})`));
    const off = new RegExp(`\\b${needs}(?:: +|=)false`).exec(turnedOff?.text ?? '')?.[0];
    return refusal(kubelet, {
      cause: 'feature-gate-dependency-unmet',
      summary: `${names} ${users.length > 1 ? 'need' : 'needs'} ${needs}`,
      because: `the feature gate ${needs} is off${turnedOff ? '' : ' by default'}, and ${states} cannot do without it`,
      evidence: [turnedOff, ...users.map(({ turnedOn }) => turnedOn)],
      fix: {
        text: `In ${place(source)}, set ${needs} to true.`,
        steps: andRestart(off ? replaceText(source, off, off.replace(/false$/, 'true')) : undefined),
        alternatives: [`Set ${names} to false.`],
        setting,
      },
    });
  });
}
