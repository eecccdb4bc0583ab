// The second half of kubeadm join: what a verified cluster says to the token.
import { clientOf, type Identity } from '../../facts/cluster/api-client.ts';
import { KUBEADM_CONFIG, KUBELET_CONFIG } from '../../facts/cluster/cluster-info.ts';
import { loginOf } from '../../facts/cluster/kubeconfig.ts';
import { newestRequest, nodeNamed, VERSION } from '../../facts/cluster/questions.ts';
import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { kubeletVersion } from '../../facts/kubelet/launch.ts';
import { activeSwap } from '../../facts/node/swap.ts';
import { thisNode } from '../../facts/node/this-node.ts';
import { programFinder } from '../../facts/programs/finder.ts';
import type { ApiAnswer } from '../../host/probes/api-request.ts';
import { programOutput } from '../../host/probes/program.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { JoinCommand } from '../../model/join-command.ts';
import type { Problem } from '../../model/problem.ts';
import { atLeast, parseVersion, type Version } from '../../model/version.ts';
import { skewProblems } from '../cluster/skew.ts';
import { ownSwapoff } from '../node/swap-workarounds.ts';
import { refusal, type Verified } from './discovery.ts';

const kubeadmVersion: Fact<Version | undefined> = async ({ host, get }) => {
  const { path, format, fault } = (await get(programFinder)).find('kubeadm');
  if (!path || format !== 'elf' || fault) return undefined;
  return parseVersion((await host.probe(programOutput, { program: path, args: ['version', '-o', 'short'] })).stdout);
};

/** Swap that neither the kubelet's own flags nor its unit will see to. */
const fatalSwap: Fact<Evidence | undefined> = async ({ get }) => {
  const [{ kubelet }, active] = await Promise.all([get(thisNode), get(activeSwap)]);
  return kubelet.get('failSwapOn').value && !ownSwapoff(kubelet.launch, active) ? active[0]?.source : undefined;
};

const isRefused = ({ status }: ApiAnswer<unknown>): boolean => status === 403 || status === 404;

export async function admissionProblems(
  { host, get }: FactContext,
  join: JoinCommand,
  { api, trusted }: Verified,
  name: string,
): Promise<Problem[]> {
  const { bootstrapToken, discoveryFile = '' } = join;
  const identity: Identity = {
    as: 'the join command',
    login: (files) => (bootstrapToken ? { token: bootstrapToken() } : loginOf(files, discoveryFile)),
  };
  if (!bootstrapToken && api.endpoint.kubeconfig?.login === 'plugin')
    throw new CannotLook('the discovery file logs in with a plugin, which the agent never runs');
  const ask = clientOf(host, api, trusted, identity);
  const [node, config, kubeletConfig, requests, version, kubelet, kubeadm] = await Promise.all([
    ask(nodeNamed(name)),
    ask(KUBEADM_CONFIG),
    ask(KUBELET_CONFIG),
    ask(newestRequest(name, 'client')),
    ask(VERSION),
    get(optional(kubeletVersion)),
    get(optional(kubeadmVersion)),
  ]);
  if (node.status === 401) {
    const message =
      'The API server refuses the token as a login. It has expired, lacks the usage "authentication", or the server runs without --enable-bootstrap-token-auth.';
    return [refusal({ cause: 'join-token-invalid', message, observed: '401 Unauthorized' })];
  }
  if (!node.value && !isRefused(node))
    throw new CannotLook(`the API server ${node.trouble ?? `answers ${node.status}`}`);

  const server = parseVersion(version.value ?? '');
  const problems: Problem[] = [];
  if (node.value?.conditions.some(({ type, status }) => type === 'Ready' && status === 'True')) {
    const message = `kubeadm will refuse to join, because a Node named ${name} is already in the cluster, and Ready.`;
    problems.push({ cause: 'node-name-taken', message });
  }
  const unread = [config, ...(server && atLeast(server, '1.24') ? [kubeletConfig] : [])].find(isRefused);
  if (unread) {
    const message = `kubeadm will stop, because the token cannot read the ConfigMap ${unread === config ? 'kubeadm-config' : 'kubelet-config'} in kube-system.`;
    problems.push({ cause: 'join-config-unreadable', message, observed: unread.message });
  } else if (node.status === 403 || requests.status === 403) {
    problems.push({
      cause: 'node-not-authorized',
      summary: 'the token lacks the rights of a joining node',
      message: `The join will fail, because the token may not ${node.status === 403 ? 'look for a Node of this name' : 'ask for a certificate'}.`,
      observed: (node.status === 403 ? node : requests).message,
      fix: 'On a control-plane node, kubeadm init phase bootstrap-token restores the role bindings. The token must be in the group system:bootstrappers:kubeadm:default-node-token.',
    });
  }
  if (join.controlPlane && config.value?.hasStableEndpoint === false) {
    problems.push({
      cause: 'join-config-unreadable',
      summary: 'the cluster has no controlPlaneEndpoint',
      message: 'kubeadm adds no control-plane node to a cluster without a stable controlPlaneEndpoint.',
      fix: "Put a load balancer before the API server, add its name to the server's certificate, and set it as controlPlaneEndpoint in the ConfigMap kubeadm-config.",
    });
  }
  const swap = kubeletConfig.value?.failSwapOn && !join.tunesKubelet ? await get(optional(fatalSwap)) : undefined;
  if (swap) {
    const message = "The join will time out, because swap is on, and with the cluster's config the kubelet then exits.";
    problems.push({ cause: 'swap-on', basis: 'predicted', message, evidence: [swap] });
  }
  const declared = parseVersion(config.value?.version ?? '');
  if (kubeadm && declared && kubeadm.minor - declared.minor > 1) {
    const message = `kubeadm ${kubeadm.text} will refuse this cluster of ${declared.text}, since it supports only control planes from 1.${kubeadm.minor - 1}.`;
    return [
      ...problems,
      { cause: 'version-skew', summary: 'kubeadm is too new for the cluster', message } as const,
    ].map(refusal);
  }
  return [...problems.map(refusal), ...skewProblems(kubelet, server && { value: server })];
}
