import { defineCheck, orElse } from '../src/facts/check.ts';
import { removeGate } from '../src/facts/kubelet/edits.ts';
import {
  caution,
  firstFew,
  kubeletName,
  type Refusal,
  refusal,
  releaseText,
  versionNeeded,
} from '../src/facts/kubelet/findings.ts';
import { gateDefault, gateState, isLocked } from '../src/facts/kubelet/gates.ts';
import { type KubeletSettings, loadableSettings } from '../src/facts/kubelet/settings.ts';
import { gateSupport } from '../src/facts/kubelet/support.ts';
import { GATE_DEPENDENCIES } from '../src/facts/kubelet/tables/gate-dependencies.ts';
import { GATES, type GateSpec } from '../src/facts/kubelet/tables/gates.ts';
import { certainIn, existsIn, NEWEST_RELEASE, possibleIn, SINCE } from '../src/facts/kubelet/tables/releases.ts';
import type { Entries } from '../src/facts/kubelet/values.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { type Finding, pass, skip } from '../src/model/finding.ts';
import { clipped, counted, likelyMeant, listed } from '../src/model/text.ts';

interface Gate {
  name: string;
  on: boolean;
  source: Evidence;
}

const variable = 'kubelet_feature_gates or kube_feature_gates';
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
    const findings = [
      ...firstFew(doubtful).map((gate) => judgeGate(kubelet, gate, support.has(gate.name))),
      ...unmetDependencies(kubelet, set),
    ];
    const observed =
      gates.length > 0
        ? `${kubeletName(kubelet)} accepts its ${counted(gates.length, 'feature gate')}`
        : 'no feature gate is set';
    const unloadable = kubelet.files.find((file) => file.fault);
    return orElse(
      findings,
      unloadable ? skip(`the kubelet cannot load ${unloadable.path} (see kubelet-config)`) : pass(observed),
    );
  },
});

/** Newer kubelets try the gates of their config file before anything can override them. */
function overriddenInFile({ files, version }: KubeletSettings, set: Entries<boolean>): Gate[] {
  const written = files.find((file) => !file.dropIn)?.fields.get('featureGates')?.value;
  if (!(written instanceof Map) || !certainIn({ since: SINCE.triesFileGatesAlone }, version?.minor)) return [];
  return [...written].flatMap(([name, { value, source }]) =>
    set.get(name)?.source === source ? [] : [{ name, on: value === true, source }],
  );
}

function isAccepted({ version, openshift }: KubeletSettings, { name, on }: Gate): boolean {
  const spec = GATES.get(name);
  // OpenShift's kubelet only logs a gate that it does not know, and its cluster passes it many.
  if (!spec || !possibleIn(spec, version?.minor)) return openshift;
  if (!version) return spec.locked === undefined && (openshift || certainIn(spec, undefined));
  return !isLocked(spec, version.minor) || on === gateDefault(spec, version.minor);
}

/** `refused` means that the installed kubelet itself said so. */
function judgeGate(kubelet: KubeletSettings, gate: Gate, refused: boolean): Finding {
  const spec = GATES.get(gate.name);
  if (!spec) return unlisted(kubelet, gate, refused);
  if (!kubelet.version) return versionNeeded(`the feature gate ${gate.name}`, gate.source);
  return existsIn(spec, kubelet.version.minor)
    ? locked(kubelet, gate, spec)
    : absent(kubelet, gate, refused ? { ...spec, backportable: undefined } : spec, kubelet.version.minor);
}

function removal(
  kubelet: KubeletSettings,
  { name, source }: Gate,
): Pick<Refusal, 'evidence' | 'fix' | 'commands' | 'variable'> {
  return {
    evidence: [source],
    fix: `Remove ${name} from ${place(source)}, then restart the kubelet.`,
    commands: removeGate(kubelet, name, source),
    variable,
  };
}

function locked(kubelet: KubeletSettings, gate: Gate, spec: GateSpec): Finding {
  return refusal(kubelet, {
    ...removal(kubelet, gate),
    byRelease: true,
    summary: `locked feature gate ${gate.name}`,
    because: `the feature gate ${gate.name} is set to ${gate.on}, and has been locked to ${!gate.on} since ${releaseText(spec.locked ?? 0)}`,
    observed: `${gate.name}=${gate.on}`,
    expected: `${gate.name}=${!gate.on}, or not set`,
  });
}

function absent(
  kubelet: KubeletSettings,
  gate: Gate,
  { since = 0, removed = 0, backportable }: GateSpec,
  minor: number,
): Finding {
  const isGone = minor >= since;
  const history = isGone ? `was removed in ${releaseText(removed)}` : `came in 1.${since}`;
  const summary = `${isGone ? 'removed' : 'unknown'} feature gate ${gate.name}`;
  if (isGone || !backportable || since - minor > PATCHED_RELEASES) {
    return refusal(kubelet, {
      ...removal(kubelet, gate),
      byRelease: true,
      summary,
      because: `${kubeletName(kubelet)} has no feature gate ${gate.name}, which ${history}`,
    });
  }
  return caution(kubelet, {
    ...removal(kubelet, gate),
    summary,
    message: `The feature gate ${gate.name} ${history}. Unless a patch release gave it to ${kubeletName(kubelet)}, the kubelet will exit at start.`,
  });
}

function unlisted(kubelet: KubeletSettings, { name, source }: Gate, refused: boolean): Finding {
  const current = [...GATES].flatMap(([known, spec]) => (possibleIn(spec, kubelet.version?.minor) ? [known] : []));
  const [meant, shortName] = [likelyMeant(name, current), clipped(name, 80)];
  const fix = meant
    ? `In ${place(source)}, write ${meant} in place of ${shortName}.`
    : `Remove ${shortName} from ${place(source)}.`;
  const problem = { summary: `unknown feature gate ${shortName}`, evidence: [source], fix, variable };
  if (refused)
    return refusal(kubelet, {
      ...problem,
      because: `${kubeletName(kubelet)} has no feature gate ${shortName}`,
    });
  return caution(kubelet, {
    ...problem,
    message: `No kubelet that the agent knows has the feature gate ${shortName}. Unless this build adds it, the kubelet will exit at start.`,
  });
}

/** The kubelet tests the gates of its flags alone, and then all of them together. */
function unmetDependencies(kubelet: KubeletSettings, set: Entries<boolean>): Finding[] {
  const minor = kubelet.version?.minor;
  if (minor === undefined || minor > NEWEST_RELEASE) return [];
  const flagged = new Map([...set].filter(([, { name }]) => name.startsWith('--')));
  const unmet = GATE_DEPENDENCIES.filter((row) => existsIn(row, minor)).flatMap(({ gate, needs }) => {
    const [user, needed] =
      [set, flagged]
        .map((gates) => [gate, needs].map((name) => gateState(name, gates, minor, kubelet.openshift)))
        .find(([one, other]) => one?.value === true && other?.value === false) ?? [];
    const source = needed?.source ?? user?.source;
    return source ? [{ gate, needs, source, turnedOn: user?.source, turnedOff: needed?.source }] : [];
  });
  const firsts = unmet.filter((one) => one === unmet.find(({ needs }) => needs === one.needs));
  return firsts.map(({ needs, source, turnedOff }) => {
    const users = unmet.filter((one) => one.needs === needs);
    const names = listed(users.map(({ gate }) => gate));
    const states = listed(users.map(({ gate, turnedOn }) => `${gate} (on${turnedOn ? '' : ' by default'})`));
    return refusal(kubelet, {
      summary: `${names} ${users.length > 1 ? 'need' : 'needs'} ${needs}`,
      because: `the feature gate ${needs} is off${turnedOff ? '' : ' by default'}, and ${states} cannot do without it`,
      evidence: [turnedOff, ...users.map(({ turnedOn }) => turnedOn)],
      fix: `In ${place(source)}, set ${needs} to true, or set ${names} to false.`,
      variable,
      byRelease: true,
    });
  });
}
