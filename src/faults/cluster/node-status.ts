// What the cluster's own record of this node says.
import type { Outcome } from '../../facts/check.ts';
import { kubeletAgeMs } from '../../facts/cluster/kubelet-login.ts';
import type { Condition, NodeObject } from '../../facts/cluster/questions.ts';
import { type FactContext, optional } from '../../facts/fact.ts';
import { SETTLING_MS } from '../../facts/kubelet/running.ts';
import type { ApiAnswer } from '../../host/probes/api-request.ts';
import { CannotLook } from '../../model/errors.ts';
import { pass } from '../../model/finding.ts';
import { restart } from '../../model/fix.ts';
import type { Observed } from '../../model/observation.ts';
import type { Problem } from '../../model/problem.ts';

/** For how long a healthy node may be NotReady. A new one waits for its network add-on to be pulled. */
const NOT_READY_MS = { network: 600_000, other: 120_000 };

const KEEPS_PODS_AWAY: Readonly<Record<string, string>> = {
  DiskPressure:
    "Free space or inodes on the file systems of the kubelet and the runtime, or lower the kubelet's evictionHard.",
  MemoryPressure: "Free memory on this host, or lower the kubelet's evictionHard.",
  PIDPressure: 'End the processes that use up the process ids, or raise kernel.pid_max.',
  NetworkUnavailable: "Look at the network add-on's pod on this node, or at the cloud's route controller.",
};
const UNINITIALISED = 'node.cloudprovider.kubernetes.io/uninitialized';

export async function nodeOutcomes(
  { host, get }: FactContext,
  name: string,
  { value: node, time = host.now().getTime() }: ApiAnswer<NodeObject>,
): Promise<Outcome[]> {
  if (!node) throw new CannotLook("the API server's answer is no Node");
  const age = await get(kubeletAgeMs);
  const ready = node.conditions.find(({ type }) => type === 'Ready');
  const isReady = ready?.status === 'True';
  const problems = unschedulable(name, node);
  // With no kubelet running, the status is that of an earlier run.
  if (age !== undefined && !isReady)
    problems.unshift(notReady(name, ready, Math.min(age, time - (ready?.since ?? time))));
  const bootId = await get(optional(() => host.read('/proc/sys/kernel/random/boot_id').text?.trim()));
  if (isReady && bootId && node.bootId && node.bootId !== bootId && (age ?? 0) > SETTLING_MS) {
    problems.unshift({
      cause: 'node-name-taken',
      summary: "another machine reports as this host's Node",
      message: `The Node ${name} has another boot id than this host, so another machine, such as a clone, has the same name and credentials. Or else the API server has stored nothing since this host booted.`,
    });
  }
  if (problems.length > 0) return problems;
  const state = isReady ? 'is Ready' : 'is registered';
  return [pass(`the API server accepts the kubelet's login, and ${name} ${state}`, { basis: 'seen' })];
}

function notReady(name: string, ready: Condition | undefined, forMs: number): Observed<Problem> {
  const silent = ready?.status !== 'False';
  const said = ready?.message || ready?.reason || 'it has no status yet';
  const awaitsNetwork = said.includes('NetworkReady=false');
  const lasts = forMs > NOT_READY_MS[awaitsNetwork ? 'network' : 'other'];
  const fix = silent
    ? {
        text: 'The kubelet runs, and its reports do not arrive. Read why with journalctl -u kubelet, and restart it, which renews its connection.',
        steps: [restart('kubelet')],
      }
    : awaitsNetwork
      ? "Install the cluster's network add-on, or see why its pod does not run on this node."
      : undefined;
  return {
    cause: 'node-not-ready',
    stops: lasts ? (silent ? 'cluster' : 'pods') : undefined,
    transient: true,
    neverHolds: 'it describes the kubelet that runs now, which a new start replaces',
    message: `The cluster sends no pods to ${name}, which is not Ready: ${said.replace(/\.$/, '')}.`,
    fix,
    observations:
      lasts && !silent
        ? [
            {
              kind: 'refusal',
              line: { path: `Node ${name}`, text: said },
              explainedBy: ({ check }) => check.startsWith(awaitsNetwork ? 'cni' : 'runtime-'),
            },
          ]
        : undefined,
  };
}

function unschedulable(name: string, { conditions, taints, cordoned }: NodeObject): Problem[] {
  const problem = (state: string, fix: string, observed?: string): Problem => ({
    cause: 'node-unschedulable',
    summary: `the Node ${state}`,
    message: `The scheduler keeps new pods from ${name}, because it ${state}.`,
    observed,
    fix,
  });
  const pressed = conditions.filter(({ type, status }) => status === 'True' && Object.hasOwn(KEEPS_PODS_AWAY, type));
  return [
    ...pressed.map(({ type, message }) => problem(`has the condition ${type}`, KEEPS_PODS_AWAY[type] ?? '', message)),
    ...(cordoned ? [problem('is cordoned', `Once its maintenance is over, run kubectl uncordon ${name}.`)] : []),
    ...(taints.includes(UNINITIALISED)
      ? [
          problem(
            'waits for a cloud controller',
            'See that a cloud controller manager runs and finds this machine. Without one, take --cloud-provider=external from the kubelet, and remove the taint.',
            UNINITIALISED,
          ),
        ]
      : []),
  ];
}
