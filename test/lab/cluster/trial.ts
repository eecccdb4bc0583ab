import type { Finding } from '../../../src/model/finding.ts';
import type { Report } from '../../../src/model/report.ts';
import { type Container, type Guest, poll } from '../harness/index.ts';
import type { Fault } from './faults.ts';
import { init, inWords, joinCommand, LONG, runsPod, startFirstNode, startPlane, startWorker } from './machines.ts';

export interface Trial {
  fault: Fault;
  /** Whether the real programs showed the fault. If not, the trial says nothing about the agent. */
  shown: boolean;
  /** The finding that names the cause, before the join or the kubelet's start, and after. */
  before?: Finding;
  after?: Finding;
  fix: 'works' | 'fails' | 'no commands';
  reports: { before: Report; after: Report };
  journal: string;
}

const SHOW_SECONDS = 180;
const MEND_SECONDS = 180;
/** A container's clock and cgroups always get a warning. */
const ALWAYS_WARN = ['clock', 'cgroups', 'cgroup-driver'];

export const isNamed = ({ shown, before, after }: Trial): boolean => shown && Boolean(before ?? after);

export function describeTrial(trial: Trial): string {
  const { fault, shown, before, after, fix } = trial;
  const said = (finding?: Finding): string => (finding ? `${finding.status} ${finding.cause}` : 'nothing');
  const outcome = isNamed(trial) ? 'named' : shown ? 'MISSED' : 'NOT SHOWN';
  return `${fault.name}: ${outcome} (before: ${said(before)}; after: ${said(after)}), fix: ${fix}`;
}

/** Each fault gets a new worker, or a control-plane node as `kubeadm init` left it. */
export async function* tryFaults(faults: readonly Fault[]): AsyncIterable<Trial> {
  const onWorkers = faults.filter(({ stage }) => stage !== 'control-plane');
  const onFirstNode = faults.filter(({ stage }) => stage === 'control-plane');
  if (onWorkers.length > 0) {
    const plane = await startPlane();
    try {
      for (const fault of onWorkers) yield await tryOnWorker(fault, plane);
    } finally {
      await plane.destroy();
    }
  }
  if (onFirstNode.length > 0) {
    const node = await startFirstNode();
    try {
      await init(node);
      await keepState(node);
      for (const fault of onFirstNode) yield await tryOnFirstNode(fault, node);
    } finally {
      await node.destroy();
    }
  }
}

export async function tryOnWorker(fault: Fault, plane: Container): Promise<Trial> {
  const worker = await startWorker(plane);
  try {
    const join = await joinCommand(plane, fault.join);
    if (fault.stage === 'joined') {
      await worker.run(join, LONG);
      await plane.until(inWords('[ "$(node_ready)" = True ]'), LONG.seconds);
    }
    return await runTrial(fault, worker, plane, join);
  } finally {
    await worker.destroy();
    await plane.run(inWords(`${fault.undo ?? ''}\nkubectl delete pods,nodes,csr --all --force`), LONG);
  }
}

async function rebootWithoutKubelet(node: Guest): Promise<void> {
  await node.run('systemctl disable kubelet');
  await node.reboot();
  await node.run('systemctl enable kubelet');
}

/** What `tryOnFirstNode` goes back to. */
export async function keepState(node: Guest): Promise<void> {
  await node.until('kubectl get serviceaccount default', LONG.seconds);
  await rebootWithoutKubelet(node);
  await node.run('tar -C / --sparse -cf /var/healthy.tar etc/kubernetes var/lib/etcd var/lib/kubelet/config.yaml');
}

export async function tryOnFirstNode(fault: Fault, node: Guest): Promise<Trial> {
  await rebootWithoutKubelet(node);
  await node.run(`
    rm -rf /etc/kubernetes /var/lib/etcd /var/log/pods/*
    tar -C / -xf /var/healthy.tar
    # The kubelet would wait longer and longer to start a container that has ended before.
    ctr --namespace k8s.io containers list --quiet | xargs --no-run-if-empty ctr --namespace k8s.io containers delete
    systemctl restart containerd`);
  return runTrial(fault, node, node);
}

async function runTrial(fault: Fault, node: Guest, plane: Guest, join?: string): Promise<Trial> {
  const input = fault.plane && (await plane.run(inWords(fault.plane)));
  if (fault.node) await node.run(inWords(fault.node), { input });
  const withJoin = fault.join && join ? ['--join', join] : [];
  const before = await node.report(...withJoin);

  if (fault.stage === 'before-join') await node.run(`systemd-run --unit join ${join} --v=1`);
  else if (!fault.noRestart) await node.run('systemctl daemon-reload; systemctl restart kubelet');
  if (node !== plane) await plane.attempt(inWords('create_pod first'));
  const [witness, script] = fault.shows ? [node, fault.shows] : [plane, fault.showsOnPlane ?? 'false'];
  const shown = Boolean(await poll(SHOW_SECONDS, () => witness.succeeds(inWords(script))));
  // kubeadm would go on trying for minutes.
  await node.attempt('systemctl stop join');

  const hasStarted = (): Promise<boolean> => node.succeeds('test -e /var/lib/kubelet/config.yaml');
  const args = (await hasStarted()) ? [] : withJoin;
  let after = before;
  await poll(fault.normalFor ?? 0, async () => {
    after = await node.report(...args);
    return naming(fault, after);
  });
  const journal = await node.run('journalctl --boot --no-pager');

  const trial = { fault, shown, before: naming(fault, before), after: naming(fault, after), journal };
  const commands = commandsOf(after, trial.after);
  if (commands.length === 0) return { ...trial, fix: 'no commands', reports: { before, after } };
  const works =
    (await node.succeeds(commands.join('\n'))) &&
    ((await hasStarted()) || (await node.succeeds(join ?? 'false'))) &&
    (await runsPod(plane, 'second', MEND_SECONDS)) &&
    (await poll(MEND_SECONDS, () => node.succeeds(inWords(fault.mended ?? 'true')))) &&
    (await poll(MEND_SECONDS, async () => (await node.report()).verdict !== 'fail'));
  return { ...trial, fix: works ? 'works' : 'fails', reports: { before, after } };
}

/** Failures first. */
function naming({ names }: Fault, { checks }: Report): Finding | undefined {
  const matching = checks
    .filter(({ id }) => !ALWAYS_WARN.includes(id))
    .flatMap(({ findings }) => findings)
    .filter(({ summary, message, observed, evidence = [] }) =>
      new RegExp(names, 'i').test([summary, message, observed, ...evidence.flatMap(Object.values)].join(' ')),
    );
  return matching.find(({ status }) => status === 'fail') ?? matching.find(({ status }) => status === 'warn');
}

/** All that the report says to paste, and the manual commands of the finding that names the cause. */
function commandsOf({ checks, closingCommands = [] }: Report, named?: Finding): string[] {
  if (!named?.commands?.length && !named?.manualCommands?.length) return [];
  const pasted = checks
    .filter(({ id }) => !ALWAYS_WARN.includes(id))
    .flatMap(({ findings }) => findings.flatMap(({ commands = [] }) => commands));
  return [...(named.manualCommands ?? []), ...pasted, ...closingCommands.filter((line) => !pasted.includes(line))];
}
