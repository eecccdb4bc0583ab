import { defineCheck, type Outcome, orElse } from '../src/facts/check.ts';
import { type KubeletCommand, kubeletCommand } from '../src/facts/kubelet/inputs.ts';
import type { Flag } from '../src/facts/kubelet/syntax/command-line.ts';
import { isLabelValue, isQualifiedName, NAME_RULE } from '../src/facts/kubelet/syntax/names.ts';
import { OPENSHIFT_ROLES, OWN_LABEL_NAMESPACES, OWN_LABELS } from '../src/facts/kubelet/tables/choices.ts';
import { certainIn, isNewerThanTables, possibleIn, SINCE } from '../src/facts/kubelet/tables/releases.ts';
import { isOpaque } from '../src/facts/syntax/argument.ts';
import { removeEntries } from '../src/faults/kubelet/edits.ts';
import { atItsLine, firstFew, kubeletName, refusal, tooNew, valueText } from '../src/faults/kubelet/wording.ts';
import { shellLine } from '../src/fix/shell.ts';
import { place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { counted } from '../src/model/text.ts';

interface Label {
  key: string;
  value: string;
  flag: Flag;
}

const setting = { key: 'flag.node-labels' } as const;
const ROLE = 'node-role.kubernetes.io/';

export default defineCheck({
  id: 'node-labels',
  title: 'the kubelet may set its node labels',
  needs: { kubelet: kubeletCommand },
  judge({ kubelet }) {
    const labels = labelsOf(kubelet);
    const barred = labels.filter(({ key }) => isForbidden(kubelet, key));
    const barredKeys = new Set(barred.map(({ key }) => key));
    const outcomes = [
      ...firstFew(barred).map((label) => forbidden(kubelet, label, barredKeys)),
      ...firstFew(labels.filter((label) => !barredKeys.has(label.key) && !isWellFormed(label))).map((label) =>
        malformed(kubelet, label),
      ),
    ];
    return orElse(
      outcomes,
      pass(labels.length > 0 ? `the kubelet may set its ${counted(labels.length, 'label')}` : 'no node label is set'),
    );
  },
});

/** The flag adds up when it is repeated, and the last value of a key counts. */
function labelsOf({ flags }: KubeletCommand): Label[] {
  const labels = new Map<string, Label>();
  for (const flag of flags) {
    if (flag.name !== 'node-labels' || !(flag.value instanceof Map)) continue;
    for (const [key, value] of flag.value) if (!isOpaque(key)) labels.set(key, { key, value, flag });
  }
  return [...labels.values()];
}

function isForbidden({ openshift, version }: KubeletCommand, key: string): boolean {
  const namespace = key.slice(0, Math.max(key.indexOf('/'), 0));
  const isUnder = (domain: string): boolean => `.${namespace}`.endsWith(`.${domain}`);
  if (!['kubernetes.io', 'k8s.io'].some(isUnder) || OWN_LABEL_NAMESPACES.some(isUnder)) return false;
  if (openshift && OPENSHIFT_ROLES.some((role) => key === ROLE + role)) return false;
  const own = OWN_LABELS.get(key);
  return !own || !possibleIn(own, version);
}

function isWellFormed({ key, value }: Label): boolean {
  return isQualifiedName(key) && (isOpaque(value) || isLabelValue(value));
}

function forbidden(kubelet: KubeletCommand, { key, value, flag }: Label, all: ReadonlySet<string>): Outcome {
  const { source } = flag;
  // Releases add to the labels that a kubelet may set. Roles are what the rule is there to keep from it.
  if (isNewerThanTables(kubelet.version) && !key.startsWith(ROLE))
    return tooNew(`the node label ${valueText(key)}`, source);
  const command = shellLine('kubectl', 'label', 'node', 'NODE', `${key}=${isOpaque(value) ? 'VALUE' : value}`);
  const problem = {
    cause: 'node-label-forbidden',
    summary: `forbidden node label ${valueText(key)}`,
    evidence: [source],
    fix: {
      text: `Remove ${key} from --node-labels in ${place(source)}, then restart the kubelet. Set the label from outside with "${command}".`,
      steps: removeEntries(flag, all),
      alternatives: ['Use a key under node.kubernetes.io/.'],
      setting,
    },
  } as const;
  const because = `--node-labels sets ${key}, and a kubelet may not give itself that label under kubernetes.io or k8s.io`;
  if (kubelet.outsideTables?.major !== 1 && possibleIn({ since: SINCE.refusesLabelNamespaces }, kubelet.version))
    return refusal(kubelet, { ...problem, because });
  return atItsLine({
    ...problem,
    message: `${because}. Kubelets from ${SINCE.refusesLabelNamespaces} exit over it.`,
  });
}

function malformed(kubelet: KubeletCommand, { key, value, flag: { source } }: Label): Outcome {
  const part = isQualifiedName(key)
    ? `the value ${valueText(value)} of the label ${key}`
    : `the label key ${valueText(key)}`;
  const because = `${part} in --node-labels is not valid`;
  const problem = {
    cause: 'node-label-invalid',
    summary: `invalid node label ${valueText(key)}`,
    evidence: [source],
    fix: {
      text: `Correct it in ${place(source)}. A value, and a key after its optional domain and slash, is ${NAME_RULE}. Labels are separated by commas.`,
      setting,
    },
  } as const;
  if (certainIn({ since: SINCE.refusesLabelSyntax }, kubelet.version)) return refusal(kubelet, { ...problem, because });
  const message = `The API server will refuse to register this node anew, because ${because}. Kubelets from ${SINCE.refusesLabelSyntax} exit over it, and this is ${kubelet.version ? kubeletName(kubelet) : 'of an unknown version'}.`;
  return atItsLine({ ...problem, message });
}
