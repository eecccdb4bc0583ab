import { shellQuote } from '../../model/text.ts';
import type { Layout } from '../installer/layout.ts';
import type { Remedy } from '../kubelet/edits.ts';
import type { Unusable } from './client-state.ts';
import type { Flaw } from './flaws.ts';

export const RESTART = 'systemctl restart kubelet';

/** Each completes "To get new credentials, ...". */
const NEW_CREDENTIALS: Partial<Record<Layout, (kubeconfig: string) => string>> = {
  kubeadm: (kubeconfig) =>
    `run kubeadm kubeconfig user --org system:nodes --client-name system:node:NODE on a control-plane node, save the output here as ${kubeconfig}, and restart the kubelet; or run kubeadm reset and join again`,
  kubespray: () =>
    "run kubespray's remove-node.yml and then scale.yml for this node (cluster.yml for a control-plane node)",
  okd: () =>
    "restore /etc/kubernetes/kubeconfig from a healthy node, restart the kubelet, and approve this node's request with oc adm certificate approve",
};

export function renewal(layout: Layout, kubeconfig: string): string {
  const how =
    NEW_CREDENTIALS[layout]?.(kubeconfig) ??
    `issue a new client certificate for ${kubeconfig}, and restart the kubelet`;
  return `To get new credentials, ${how}.`;
}

export function approval(layout: Layout): string {
  const tool = layout === 'okd' ? 'oc get csr, then oc adm' : 'kubectl get csr, then kubectl';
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

export function clientRemedy(layout: Layout, state: Unusable): Remedy {
  const { flaw, kubeconfig, spare, inStore } = state;
  const renew = renewal(layout, kubeconfig.path);
  if (inStore && flaw.path) {
    if (!inStore.refills)
      return { fix: `Point ${flaw.path} at an earlier good pair in its folder, or remove it. ${renew}` };
    const commands = [`rm ${shellQuote(flaw.path)}`, RESTART];
    return {
      fix: `Remove ${flaw.path}, so that the kubelet asks for a new certificate. ${approval(layout)}`,
      commands,
    };
  }
  if (spare) {
    const script = `s#^( +client-(certificate|key))(-data)?:.*#\\1: ${spare}#`;
    const plain = /^[\w/.-]+$/.test(spare) && !kubeconfig.flow;
    return {
      fix: `The kubelet has a good certificate in ${spare}. Set client-certificate and client-key in ${kubeconfig.path} to that path, in place of the present ones.`,
      commands: plain
        ? [`sed -i -E --follow-symlinks ${shellQuote(script)} ${shellQuote(kubeconfig.path)}`, RESTART]
        : undefined,
    };
  }
  const culprit = culpritOf(state);
  if (culprit.fix) return { fix: `${culprit.fix} Then restart the kubelet.` };
  if (culprit.subject === 'authority') return { fix: clockHint(culprit) + restoreAuthority(culprit) };
  const mend = culprit.dated
    ? ''
    : `${culprit.missing ? 'Restore' : 'Repair or restore'} ${culprit.path ?? kubeconfig.path}. `;
  return { fix: clockHint(culprit) + mend + renew };
}
