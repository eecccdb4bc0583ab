// The first half of kubeadm join: find the cluster, and come to trust it.
import { ANONYMOUS, clientOf } from '../../facts/cluster/api-client.ts';
import { type ApiContact, contactWith } from '../../facts/cluster/api-server.ts';
import { type ClusterInfo, clusterInfo } from '../../facts/cluster/cluster-info.ts';
import { type Endpoint, parseEndpoint } from '../../facts/cluster/endpoint.ts';
import { contentOf } from '../../facts/cluster/flaws.ts';
import { kubeconfigFile } from '../../facts/cluster/kubeconfig.ts';
import { bypassesProxy } from '../../facts/cluster/no-proxy.ts';
import { HEALTH } from '../../facts/cluster/questions.ts';
import { distrustOf } from '../../facts/cluster/trust.ts';
import { hostAndPort } from '../../facts/dns/names.ts';
import { attempt, type FactContext } from '../../facts/fact.ts';
import { Broken, CannotLook } from '../../model/errors.ts';
import type { JoinCommand } from '../../model/join-command.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { contactProblem, unhealthy, whereIs } from '../cluster/server.ts';

/** A server that the token may be sent to. */
export interface Verified {
  api: ApiContact;
  trusted: string[];
}

/** With neither problems nor a verified server, the command turns verification off. */
export interface Discovery {
  problems: Problem[];
  verified?: Verified;
}

export const refusal = (problem: Problem): Problem => ({
  stops: 'cluster',
  basis: 'seen',
  transient: false,
  ...problem,
});
const refused = (problem: Problem): Discovery => ({ problems: [refusal(problem)] });

export async function discover(context: FactContext, join: JoinCommand): Promise<Discovery> {
  const endpoint = parseEndpoint(join.server ?? '');
  if (!endpoint) return fromFile(context, join);
  const { api, problem } = await reach(context, join, endpoint);
  if (!api) return refused(problem);
  const anonymously = clientOf(context.host, api, undefined, ANONYMOUS);
  const { status = 0, trouble, message, value: info } = await anonymously(clusterInfo(join));
  if (status >= 500) return refused({ ...unhealthy(api, status, (await anonymously(HEALTH)).value), stops: 'cluster' });
  if (trouble) throw new CannotLook(`${whereIs(api)} ${trouble}`);
  if (!info) {
    return refused({
      cause: 'join-discovery-fails',
      message: `kubeadm will wait in vain, because ${whereIs(api)} answers ${status}, and no kubeconfig, when asked for the ConfigMap cluster-info.`,
      observed: message,
    });
  }
  const pinned = info.authorities.filter(({ hash }) => join.caHashes.includes(hash)).map(({ der }) => der);
  const problems = [hashProblem(join, info, pinned), tokenProblem(info)].flatMap((one) => (one ? [refusal(one)] : []));
  if (problems.length > 0 || pinned.length === 0) return { problems };

  // Only a CA that the command pins counts: the others in that answer are the word of a server not yet verified.
  const first = verify(context, api, pinned, info.authorities.length > pinned.length);
  const next = parseEndpoint(info.server);
  if (!first.verified || !next || whereIs({ endpoint: next }) === whereIs(api)) return first;
  const onward = await reach(context, join, next);
  const second = onward.api ? verify(context, onward.api, pinned) : refused(onward.problem);
  const why = `The cluster's cluster-info sends kubeadm and the kubelet on to ${info.server}.`;
  const alternative = 'Correct the server in the ConfigMap cluster-info of the namespace kube-public.';
  return {
    ...second,
    problems: second.problems.map((one) => ({
      ...one,
      message: `${why} ${one.message}`,
      fix: { text: String(one.fix), alternatives: [alternative] },
    })),
  };
}

type Reached = { api: ApiContact; problem?: undefined } | { api?: undefined; problem: Problem };

async function reach(context: FactContext, join: JoinCommand, endpoint: Endpoint): Promise<Reached> {
  const { value: api, gap } = await context.get(attempt(() => contactWith(context, endpoint)));
  const proxied = join.proxy && !bypassesProxy(join.proxy.noProxy, endpoint.host, endpoint.port);
  if (proxied && api?.contact.outcome !== 'served')
    throw new CannotLook(
      `${hostAndPort(endpoint.host, endpoint.port)} cannot be reached directly, and kubeadm would try this shell's HTTPS_PROXY`,
    );
  if (api) {
    const problem = contactProblem(api);
    return problem ? { problem: { ...problem, transient: !api.distrust } } : { api };
  }
  // The check of DNS looks at the command's own server alone.
  if (!(gap instanceof Broken) || parseEndpoint(join.server ?? '')?.host === endpoint.host) throw gap;
  const fix = `Add ${endpoint.host} to DNS, or to /etc/hosts.`;
  return { problem: { cause: 'api-name-unknown', message: `${endpoint.host} does not resolve on this host.`, fix } };
}

function verify({ host }: FactContext, api: ApiContact, trusted: string[], hasOthers = false): Discovery {
  const name = api.endpoint.kubeconfig?.serverName ?? api.endpoint.host;
  const distrust = distrustOf(api.contact.chain, trusted, name, host.now());
  if (!distrust) return { problems: [], verified: { api, trusted } };
  if (hasOthers) throw new CannotLook(`the certificate of ${whereIs(api)} is not from the CA that the command pins`);
  return refused({
    cause: 'api-certificate-untrusted',
    summary: `the certificate of ${whereIs(api)} is not from the cluster's CA`,
    message: `kubeadm will refuse ${whereIs(api)}, whose certificate ${distrust.text}.`,
    fix: `Make the load balancer or proxy at ${whereIs(api)} pass TLS through, or put the cluster's present CA in cluster-info.`,
  });
}

function hashProblem({ caHashes }: JoinCommand, { authorities }: ClusterInfo, pinned: string[]): Problem | undefined {
  if (caHashes.length === 0 || pinned.length > 0) return undefined;
  return {
    cause: 'join-ca-hash-wrong',
    message:
      'kubeadm will refuse this cluster, because no CA hash in the command is that of its CA. The command is for an earlier or another cluster, or something else answers at that address.',
    observed: listed(authorities.map(({ hash }) => `sha256:${hash}`)) || 'no CA',
    expected: listed(
      caHashes.map((hash) => `sha256:${hash}`),
      'or',
    ),
  };
}

function tokenProblem({ signature }: ClusterInfo): Problem | undefined {
  if (signature === 'valid') return undefined;
  const reason = {
    wrong: "the half of the token after the dot is not the cluster's",
    absent: 'the cluster has no such token: it has expired, or was deleted',
    'none-at-all':
      'cluster-info is signed with no token: all have expired, or kube-controller-manager, which signs it, does not run',
  }[signature];
  return {
    cause: 'join-token-invalid',
    message: `kubeadm cannot join, because ${reason}.`,
    transient: signature !== 'wrong',
  };
}

async function fromFile(context: FactContext, join: JoinCommand): Promise<Discovery> {
  const { discoveryFile: path = '' } = join;
  if (path.includes('://')) throw new CannotLook('the discovery file is a URL, which the agent does not fetch');
  const kubeconfig = context.host.digest(kubeconfigFile, path);
  const endpoint = parseEndpoint(kubeconfig.server?.value ?? '');
  if (kubeconfig.missing || (kubeconfig.fault && !kubeconfig.fault.choice)) {
    const message = `kubeadm cannot use its discovery file: ${path} ${kubeconfig.fault?.problem}.`;
    const fix = "Save the kubeconfig of the cluster's ConfigMap cluster-info there.";
    return refused({
      cause: 'join-discovery-fails',
      basis: 'predicted',
      summary: 'the discovery file cannot be used',
      message,
      evidence: [{ path }],
      fix,
    });
  }
  if (!endpoint || !kubeconfig.trusted || !contentOf(kubeconfig.authority)?.certificates.length)
    throw new CannotLook(`${path} names no server with a CA in its current context`);
  const { api, problem } = await reach(context, join, { ...endpoint, source: kubeconfig.server?.source, kubeconfig });
  return api ? verify(context, api, kubeconfig.trusted) : refused(problem);
}
