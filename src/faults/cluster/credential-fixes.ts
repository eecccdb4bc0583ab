import type { Unusable } from '../../facts/cluster/client-state.ts';
import type { Flaw } from '../../facts/cluster/flaws.ts';
import type { Kubeconfig } from '../../facts/cluster/kubeconfig.ts';
import type { KubeletCommand } from '../../facts/kubelet/inputs.ts';
import { type Fix, move, replaceText, restart } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';

export function cutOff(because: string, exits: boolean): Pick<Problem, 'stops' | 'message' | 'transient'> {
  const outcome = exits
    ? 'The kubelet will exit at start'
    : 'The kubelet will start, but cannot log in to its API server';
  return { stops: exits ? 'kubelet' : 'cluster', message: `${outcome}, because ${because}.`, transient: false };
}

const CORRECTIONS: Readonly<Record<NonNullable<Flaw['kind']>, string>> = {
  'bad-url': 'Write it as https://HOST:PORT.',
  'exclusive-fields': 'Remove one of the two.',
  'half-pair': 'Set both tlsCertFile and tlsPrivateKeyFile, or neither.',
  insecure: 'Remove insecure-skip-tls-verify.',
  'no-interactive-mode': 'Add interactiveMode: Never under exec.',
  'not-https': 'Start that address with https://.',
};

/** For a flaw that needs no new file. */
export function correction({ kind, choice, path }: Flaw): string | undefined {
  if (!choice) return kind && CORRECTIONS[kind];
  const { key, section, names } = choice;
  return `Set ${key} in ${path} to a ${section} of that file. It defines ${listed(names) || `no ${section}`}.`;
}

export function renewal({ recovery }: KubeletCommand, kubeconfig: string): string {
  const how =
    recovery?.credentials(kubeconfig) ?? `issue a new client certificate for ${kubeconfig}, and restart the kubelet`;
  return `To get new credentials, ${how}.`;
}

export function approval({ openshift }: KubeletCommand): string {
  const tool = openshift ? 'oc get csr, then oc adm' : 'kubectl get csr, then kubectl';
  return `Start the kubelet, and approve its request if it stays pending: ${tool} certificate approve NAME.`;
}

/** Certificates that look out of date are as often the fault of the clock. */
export function clockHint({ dated }: Flaw): string {
  return dated ? "First make sure that this host's clock is right. " : '';
}

export function restoreAuthority({ path, dated }: Flaw): string {
  if (dated) return `Renew the cluster's CA, and put its new certificate in ${path ?? 'the kubeconfig'}.`;
  return `Copy the cluster's CA certificate from a healthy node to ${path ?? 'that field'}, or name the file that holds it.`;
}

/** With no kubeconfig of its own yet, the bootstrap file is the one to mend. */
export function culpritOf({ flaw, fallback }: Unusable): Flaw {
  return flaw.missing && fallback && !fallback.missing ? fallback : flaw;
}

export function clientFix(kubelet: KubeletCommand, state: Unusable): Fix | string {
  const { flaw, kubeconfig, spare, inStore } = state;
  const renew = renewal(kubelet, kubeconfig.path);
  if (inStore && flaw.path) {
    if (!inStore.refills)
      return {
        text: `Point ${flaw.path} at an earlier good pair in its directory.`,
        alternatives: [`Remove it. ${renew}`],
      };
    return {
      text: `Move ${flaw.path} aside, so that the kubelet asks for a new certificate. ${approval(kubelet)}`,
      steps: [move(flaw.path, `${flaw.path}.old`), restart('kubelet')],
    };
  }
  if (spare) return useStored(kubeconfig, spare);
  const culprit = culpritOf(state);
  if (correction(culprit)) return `${correction(culprit)} Then restart the kubelet.`;
  if (culprit.subject === 'authority') return clockHint(culprit) + restoreAuthority(culprit);
  const mend = culprit.dated
    ? ''
    : `${culprit.missing ? 'Restore' : 'Repair or restore'} ${culprit.path ?? kubeconfig.path}. `;
  const text = clockHint(culprit) + mend + renew;
  // kubeadm removes the bootstrap kubeconfig as it gives up.
  if (!(flaw.missing && flaw.subject === 'pair' && state.fallback?.missing)) return text;
  const neverGranted =
    "If kubeadm join has just given up, this node's certificate request was not granted. See why with kubectl get csr, and approve it while you join again.";
  return { text, alternatives: [neverGranted] };
}

export function useStored(kubeconfig: Kubeconfig, spare: string): Fix {
  // The old values become comments, since no command may quote a key.
  const edits = (['certificate', 'key'] as const).map((part) => {
    const { source = { path: kubeconfig.path }, path } = kubeconfig[part] ?? {};
    return replaceText(source, `client-${part}${path ? '' : '-data'}`, `client-${part}: ${spare} # was`);
  });
  return {
    text: `The kubelet has a good certificate in ${spare}. Set client-certificate and client-key in ${kubeconfig.path} to that path, in place of the present ones.`,
    steps: /^[\w/.-]+$/.test(spare) && !kubeconfig.flow ? [...edits, restart('kubelet')] : undefined,
  };
}
