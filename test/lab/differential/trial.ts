import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Container, type ContainerOptions, type Guest, type KubeletVersion, Vm } from '../harness/index.ts';
import type { Change } from './changes.ts';

/** What a checker or the node itself said, and why. */
export interface Verdict {
  runs: boolean;
  reason: string;
}

export interface Trial {
  change: Change;
  kubelet: KubeletVersion;
  truth: Verdict;
  /** The agent, with the runtime and the kubelet both stopped. */
  cold: Verdict;
  /** The agent where the gate runs it: after the runtime's start, before the kubelet's. */
  gate: Verdict;
  /** The agent, once the outcome is there to see. */
  after: Verdict;
  /** kubeadm's preflight, at the same moment as `gate`. */
  kubeadm?: Verdict;
}

/** Seconds to wait for a pod when nothing reports an error, and seconds for which it must then last. */
export const CONTAINER_TIMES = { patience: 60, watch: 3 };
const VM_TIMES = { patience: 180, watch: 30 };

const guestScript = (name: string): string => readFileSync(join(import.meta.dirname, 'guest', name), 'utf8');

export async function tryInContainer(change: Change, kubelet: KubeletVersion, withKubeadm = false): Promise<Trial> {
  const trial = await inNewContainer({ kubelet }, (guest) => runTrial(guest, change, kubelet, CONTAINER_TIMES, false));
  if (!withKubeadm) return trial;
  const kubeadm = await inNewContainer({ kubelet, cgroupV1: true }, async (guest) => {
    await apply(guest, change);
    await startRuntime(guest);
    return askKubeadm(guest);
  });
  return { ...trial, kubeadm };
}

export async function* tryInVm(changes: Change[], kubelet: KubeletVersion, withKubeadm: boolean): AsyncIterable<Trial> {
  const vm = await Vm.create();
  try {
    await vm.boot();
    await vm.installAgent();
    for (const change of changes) {
      await tidy(vm, kubelet);
      yield await runTrial(vm, change, kubelet, VM_TIMES, withKubeadm);
    }
  } finally {
    await vm.destroy();
  }
}

async function tidy(vm: Vm, kubelet: KubeletVersion): Promise<void> {
  await vm.run('swapoff --all; rm -f /swap');
  await vm.reset(kubelet);
  // A pod in the wrong cgroup is killed at a later sync, which by default is a minute or more away.
  await vm.run("echo 'syncFrequency: 3s' >> /var/lib/kubelet/config.yaml");
}

export async function inNewContainer<T>(options: ContainerOptions, use: (guest: Container) => Promise<T>): Promise<T> {
  const guest = await Container.create(options);
  try {
    await guest.installAgent();
    // Nothing of the node starts before the change is made.
    await guest.boot({ kernelArgs: ['systemd.unit=basic.target'], until: 'systemctl is-active basic.target' });
    return await use(guest);
  } finally {
    await guest.destroy();
  }
}

async function runTrial(
  guest: Guest,
  change: Change,
  kubelet: KubeletVersion,
  times: typeof VM_TIMES,
  withKubeadm: boolean,
): Promise<Trial> {
  await apply(guest, change);
  const cold = await askAgent(guest);
  await startRuntime(guest);
  const gate = await askAgent(guest);
  const kubeadm = withKubeadm ? await askKubeadm(guest) : undefined;
  const truth = await observe(guest, times);
  return { change, kubelet, truth, cold, gate, after: await askAgent(guest), kubeadm };
}

/** Starts the kubelet, and says what becomes of the pod. */
export async function observe(guest: Guest, { patience, watch }: typeof VM_TIMES): Promise<Verdict> {
  await guest.write('/run/observe', guestScript('observe.sh'));
  const outcome = await guest.run(`bash /run/observe ${patience} ${watch}`, { seconds: 5 * patience });
  return { runs: outcome === 'runs', reason: outcome };
}

export async function apply(guest: Guest, { script }: Change): Promise<void> {
  await guest.run([guestScript('vocabulary.sh'), script, 'systemctl daemon-reload'].join('\n'));
}

/** Whether it starts is part of the outcome. */
export async function startRuntime(guest: Guest): Promise<void> {
  await guest.attempt('systemctl start containerd');
}

/** The lab has no cluster, so a failure to reach one is true on every node, and predicts nothing about the pod. */
async function askAgent(guest: Guest): Promise<Verdict> {
  const { checks } = await guest.report();
  const failures = checks.flatMap(({ id, findings }) =>
    findings
      .filter((finding) => finding.status === 'fail' && finding.effect !== 'cluster')
      .map(({ message }) => `${id}: ${message}`),
  );
  return { runs: failures.length === 0, reason: failures.join(' | ') };
}

async function askKubeadm(guest: Guest): Promise<Verdict> {
  const { exitCode, stderr } = await guest.attempt(guestScript('kubeadm.sh'));
  return { runs: exitCode === 0, reason: stderr.match(/\[ERROR.*|^error.*/gm)?.join(' | ') ?? '' };
}
