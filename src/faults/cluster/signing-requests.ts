import { kubeletAgeMs, kubeletLogin } from '../../facts/cluster/kubelet-login.ts';
import { newestRequest, type Purpose, type SigningRequest } from '../../facts/cluster/questions.ts';
import { type FactContext, optional } from '../../facts/fact.ts';
import { kubeletSettings } from '../../facts/kubelet/settings.ts';
import { nodeName } from '../../facts/node/node-name.ts';
import type { Problem } from '../../model/problem.ts';
import { shellQuote } from '../../model/text.ts';

/** The controller manager approves within a second, once it leads. OKD's approver, or its operator, takes minutes. */
const APPROVAL_MS = { kubernetes: 30_000, okd: 600_000 };

/**
 * Adds what the API server says of the kubelet's request to a `problem` that the files show. With `blocks`, the node
 * is cut off until the request is granted.
 */
export async function withRequest(
  { host, get }: FactContext,
  purpose: Purpose,
  problem: Problem,
  blocks = false,
): Promise<Problem> {
  const answer = await get(
    optional(async () => (await get(kubeletLogin)).ask(newestRequest((await get(nodeName)).name, purpose))),
  );
  const request = answer?.value;
  if (!request || request.state === 'issued') return problem;
  const { openshift } = await get(kubeletSettings);
  const waitedMs = Math.min((answer.time ?? host.now().getTime()) - request.since, (await get(kubeletAgeMs)) ?? 0);
  const overdue = waitedMs > APPROVAL_MS[openshift ? 'okd' : 'kubernetes'];
  const [state, fix] = wording(request, purpose, openshift);
  return {
    ...problem,
    basis: 'both',
    stops: blocks && (overdue || request.message !== undefined) ? 'cluster' : undefined,
    message: `${problem.message} Its certificate signing request, ${request.name}, ${state}.`,
    fix,
  };
}

function wording({ name, state, message }: SigningRequest, purpose: Purpose, openshift: boolean): [string, string] {
  const approve = `${openshift ? 'oc adm' : 'kubectl'} certificate approve`;
  if (state === 'approved') {
    return [
      'is approved, and nothing has signed it',
      "See that kube-controller-manager runs, and that its --cluster-signing-cert-file and --cluster-signing-key-file name the cluster's CA.",
    ];
  }
  if (state !== 'pending') {
    return [
      `${state === 'denied' ? 'was denied' : 'could not be signed'}${message ? `: ${message.replace(/\.$/, '')}` : ''}`,
      `Remove the reason. Then delete the request, restart the kubelet, and approve its new one with ${approve} NAME.`,
    ];
  }
  const background = openshift
    ? 'A new node makes two requests, one after the other, and oc get csr lists them.'
    : purpose === 'serving'
      ? 'Kubernetes approves no such request by itself, so each renewal needs this too, or an approver.'
      : 'With kubeadm, kubeadm init phase bootstrap-token restores the role bindings that approve such requests, and makes a new token.';
  return [
    'waits for approval',
    `As an administrator of the cluster, run ${approve} ${shellQuote(name)}. ${background}`,
  ];
}
