// What kubeadm join minds on the host itself.
import { clientOf } from '../../facts/cluster/api-client.ts';
import { pairIn } from '../../facts/cluster/kubelet-login.ts';
import { nodeNamed } from '../../facts/cluster/questions.ts';
import { type FactContext, ifKnown } from '../../facts/fact.ts';
import { dateText, pemFile, validityAt } from '../../facts/system/certificates.ts';
import { listenersOn } from '../../facts/system/listeners.ts';
import { exists, type Host } from '../../host/host.ts';
import { move, run } from '../../model/fix.ts';
import type { JoinCommand } from '../../model/join-command.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import type { Verified } from './discovery.ts';

const KUBECONFIGS = ['/etc/kubernetes/kubelet.conf', '/etc/kubernetes/bootstrap-kubelet.conf'];
const MANIFESTS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'etcd'].map(
  (name) => `/etc/kubernetes/manifests/${name}.yaml`,
);
const ETCD = '/var/lib/etcd';
const STORED = '/var/lib/kubelet/pki/kubelet-client-current.pem';
const SOCKETS = ['/run/containerd/containerd.sock', '/run/crio/crio.sock', '/run/cri-dockerd.sock', '/run/docker.sock'];

const STOPS = { stops: 'cluster', transient: false } as const;

/** kubeadm's own preflight checks, by the names that --ignore-preflight-errors gives them. */
export function preflightProblems(host: Host, join: JoinCommand): Problem[] {
  const minds = (check: string, subject = ''): boolean =>
    !join.ignored.some((name) => name === 'all' || name === `${check}${subject && `-${subject.replaceAll('/', '-')}`}`);
  const files = [...KUBECONFIGS, ...(join.controlPlane ? MANIFESTS : ['/etc/kubernetes/pki/ca.crt'])];
  const left = [
    ...files.filter((path) => minds('fileavailable', path) && exists(host, path)),
    ...(join.controlPlane && minds('diravailable', ETCD) && host.list(ETCD).some((name) => name !== 'lost+found')
      ? [ETCD]
      : []),
  ];
  const ports = [10250, ...(join.controlPlane ? [10257, 10259] : [])].filter((port) => minds('port', `${port}`));
  return [
    // A kubelet that is left over has its port too.
    ...(left.length > 0 ? [leftovers(left)] : ifKnown(() => takenPorts(host, ports))),
    ...(host.live && minds('cri') ? ifKnown(() => noRuntime(host, join)) : []),
  ];
}

function leftovers(paths: readonly string[]): Problem {
  return {
    ...STOPS,
    cause: 'kubeadm-leftovers',
    message: `kubeadm will refuse to join, because ${listed(paths)} ${paths.length > 1 ? 'are' : 'is'} left from an earlier init or join.`,
    evidence: paths.map((path) => ({ path })),
    fix: {
      text: 'Run kubeadm reset, which stops the kubelet and deletes its state, its credentials and any etcd data.',
      steps: [run('kubeadm', 'reset', '--force')],
      onlyIf: 'this node is not at work in a cluster',
    },
  };
}

function takenPorts(host: Host, ports: number[]): Problem[] {
  const found = host.digest(listenersOn, { ports, likelyPids: [], likelyNames: ['kubelet'], live: host.live });
  return found.slice(0, 1).map(({ port, owner, source }) => ({
    ...STOPS,
    cause: 'port-in-use',
    summary: `kubeadm finds port ${port} in use`,
    message: `kubeadm will refuse to join, because ${owner?.name ?? 'a process'} listens on port ${port}.`,
    evidence: [source],
    fix: `Stop ${owner?.unit ?? owner?.name ?? 'that process'}.`,
  }));
}

function noRuntime(host: Host, { criSocket }: JoinCommand): Problem[] {
  const sockets = criSocket ? [criSocket.replace(/^unix:\/\//, '')] : SOCKETS;
  if (sockets.some((path) => !path.startsWith('/') || exists(host, path))) return [];
  return [
    {
      stops: 'cluster',
      cause: 'runtime-down',
      summary: 'kubeadm finds no container runtime',
      message: `kubeadm will refuse to join, because there is no socket at ${listed(sockets, 'or')}.`,
      fix: 'Start the container runtime, or name its socket with --cri-socket.',
    },
  ];
}

/** kubeadm does not mind a client certificate that is left over, and the kubelet then prefers it to a new one. */
export async function leftoverCertificate({ host }: FactContext, name: string, verified: Verified): Promise<Problem[]> {
  if (!exists(host, STORED)) return [];
  const file = host.digest(pemFile, STORED);
  const [leaf] = file.problem === undefined ? file.certificates : [];
  if (!leaf || validityAt(leaf, host.now()) === 'expired') return [];
  const ask = clientOf(host, verified.api, verified.trusted, { as: STORED, login: (files) => pairIn(files, STORED) });
  const { status } = await ask(nodeNamed(name));
  const isAnothers = /^system:node:/.test(leaf.commonName ?? '') && leaf.commonName !== `system:node:${name}`;
  if (status !== 401 && !isAnothers) return [];
  const why = status === 401 ? 'this cluster refuses it' : `it is for ${leaf.commonName}, not for ${name}`;
  return [
    {
      ...STOPS,
      cause: 'kubeadm-leftovers',
      basis: 'both',
      summary: 'the kubelet still has a client certificate of an earlier cluster or name',
      message: `The kubelet will log in with ${STORED}, which is valid until ${dateText(leaf.notAfter)}, and ask for no new certificate. But ${why}.`,
      evidence: [{ path: STORED }],
      fix: { text: `Move ${STORED} aside before the join.`, steps: [move(STORED, `${STORED}.old`)] },
    },
  ];
}
