import { defineCheck, orElse } from '../src/facts/check.ts';
import { caution, firstFew, kubeletName, refusal, valueText } from '../src/facts/kubelet/findings.ts';
import { type KubeletCommand, kubeletCommand } from '../src/facts/kubelet/inputs.ts';
import { isLabelValue, isQualifiedName, NAME_RULE } from '../src/facts/kubelet/syntax/names.ts';
import { OPENSHIFT_ROLES, OWN_LABEL_NAMESPACES, OWN_LABELS } from '../src/facts/kubelet/tables/choices.ts';
import { certainIn, possibleIn, SINCE } from '../src/facts/kubelet/tables/releases.ts';
import { isOpaque } from '../src/facts/syntax/argument.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { type Finding, pass } from '../src/model/finding.ts';
import { counted, shellQuote } from '../src/model/text.ts';

interface Label {
  key: string;
  value: string;
  source: Evidence;
}

const variable = 'node_labels';
const ROLE = 'node-role.kubernetes.io/';

export default defineCheck({
  id: 'node-labels',
  title: 'the kubelet may set its node labels',
  needs: { kubelet: kubeletCommand },
  judge({ kubelet }) {
    const labels = labelsOf(kubelet);
    const findings = [
      ...firstFew(labels.filter(({ key }) => isForbidden(kubelet, key))).map((label) => forbidden(kubelet, label)),
      ...firstFew(labels.filter((label) => !isForbidden(kubelet, label.key) && !isWellFormed(label))).map((label) =>
        malformed(kubelet, label),
      ),
    ];
    return orElse(
      findings,
      pass(labels.length > 0 ? `the kubelet may set its ${counted(labels.length, 'label')}` : 'no node label is set'),
    );
  },
});

/** The flag adds up when it is repeated, and the last value of a key counts. */
function labelsOf({ flags }: KubeletCommand): Label[] {
  const labels = new Map<string, Label>();
  for (const { name, value: pairs, source } of flags) {
    if (name !== 'node-labels' || !(pairs instanceof Map)) continue;
    for (const [key, value] of pairs) if (!isOpaque(key)) labels.set(key, { key, value, source });
  }
  return [...labels.values()];
}

function isForbidden({ openshift, version }: KubeletCommand, key: string): boolean {
  const namespace = key.slice(0, Math.max(key.indexOf('/'), 0));
  const isUnder = (domain: string): boolean => `.${namespace}`.endsWith(`.${domain}`);
  if (!['kubernetes.io', 'k8s.io'].some(isUnder) || OWN_LABEL_NAMESPACES.some(isUnder)) return false;
  if (openshift && OPENSHIFT_ROLES.some((role) => key === ROLE + role)) return false;
  const own = OWN_LABELS.get(key);
  return !own || !possibleIn(own, version?.minor);
}

function isWellFormed({ key, value }: Label): boolean {
  return isQualifiedName(key) && (isOpaque(value) || isLabelValue(value));
}

function forbidden(kubelet: KubeletCommand, { key, value, source }: Label): Finding {
  const problem = {
    summary: `forbidden node label ${valueText(key)}`,
    evidence: [source],
    fix: `Remove ${key} from --node-labels in ${place(source)}, then restart the kubelet. Set the label from outside with "kubectl label node NODE ${shellQuote(`${key}=${isOpaque(value) ? 'VALUE' : value}`)}", or use a key under node.kubernetes.io/.`,
  };
  const because = `--node-labels sets ${key}, and a kubelet may not give itself that label under kubernetes.io or k8s.io`;
  if (!kubelet.predatesTables && possibleIn({ since: SINCE.refusesLabelNamespaces }, kubelet.version?.minor))
    return refusal(kubelet, { ...problem, because, variable });
  return caution(kubelet, {
    ...problem,
    message: `${because}. Kubelets from 1.${SINCE.refusesLabelNamespaces} exit over it.`,
    variable,
  });
}

function malformed(kubelet: KubeletCommand, { key, value, source }: Label): Finding {
  const part = isQualifiedName(key)
    ? `the value ${valueText(value)} of the label ${key}`
    : `the label key ${valueText(key)}`;
  const because = `${part} in --node-labels is not valid`;
  const problem = {
    summary: `invalid node label ${valueText(key)}`,
    evidence: [source],
    fix: `Correct it in ${place(source)}. A value, and a key after its optional domain and slash, is ${NAME_RULE}. Labels are separated by commas.`,
  };
  if (certainIn({ since: SINCE.refusesLabelSyntax }, kubelet.version?.minor))
    return refusal(kubelet, { ...problem, because, variable, byRelease: true });
  const message = `The API server will refuse to register this node anew, because ${because}. Kubelets from 1.${SINCE.refusesLabelSyntax} exit over it, and this is ${kubelet.version ? kubeletName(kubelet) : 'of an unknown version'}.`;
  return caution(kubelet, { ...problem, message, variable });
}
