import { readFileSync } from 'node:fs';
import { joinCommand, LONG, runsPod, startPlane, startWorker } from '../../test/lab/cluster/machines.ts';
import { AGENT, bootContainer, type Guest } from '../../test/lab/harness/index.ts';
import { PROJECT } from '../bundle.ts';
import { type Figures, median, printTable } from './measure.ts';

const KUBEADM = '/usr/local/bin/kubeadm init phase preflight --config /run/kubeadm.yaml';
const RUN_BY_A_CHECK = [
  'kubelet --version',
  'runc --version',
  'systemctl show-environment',
  'systemctl show --property=ActiveState kubelet containerd crio docker cri-docker',
  'systemctl show --property=After kubelet sysinit.target',
];
const PROGRAMS = `env GOGC=off GOMAXPROCS=1 sh -c "${RUN_BY_A_CHECK.join(' & ')} & wait"`;
const [ROUNDS, RUNS_PER_ROUND] = [5, 6];

/** kubeadm wants the kubelet stopped, which is also how the gate finds it, and a cgroup v1 view. */
export async function benchLabNode(): Promise<void> {
  const cleanUps: (() => Promise<void>)[] = [];
  const owner = { teardown: (cleanUp: () => Promise<void>): void => void cleanUps.push(cleanUp) };
  try {
    const stopped = await bootContainer(owner, { cgroupV1: true });
    await stopped.installAgent();
    await stopped.run('systemctl start containerd; systemctl enable kubelet');
    await stopped.run(readFileSync(`${PROJECT}test/lab/differential/guest/kubeadm.sh`, 'utf8'));
    const plane = await startPlane();
    owner.teardown(() => plane.destroy());
    const joined = await startWorker(plane);
    owner.teardown(() => joined.destroy());
    await joined.run(await joinCommand(plane), LONG);
    if (!(await runsPod(plane, 'bench'))) throw new Error('the joined node runs no pod');
    const subjects = [
      { label: "kubeadm's preflight, kubelet stopped", guest: stopped, command: KUBEADM },
      { label: 'All checks, kubelet stopped', guest: stopped, command: AGENT },
      { label: 'All checks, joined and running', guest: joined, command: AGENT },
      { label: 'Only loading the agent', guest: stopped, command: `${AGENT} --version` },
      { label: 'Only the five programs that it runs', guest: stopped, command: PROGRAMS },
    ].map((subject) => ({ ...subject, rounds: [] as Figures[] }));
    for (let round = 0; round < ROUNDS; round += 1) {
      for (const { guest, command, rounds } of subjects) rounds.push(await measure(guest, command));
    }
    printTable(
      'On the healthy lab node',
      subjects.map(({ label, rounds }) => [
        label,
        {
          ms: median(rounds.map(({ ms }) => ms)),
          processorMs: median(rounds.map(({ processorMs = 0 }) => processorMs)),
          mebibytes: Math.max(...rounds.map(({ mebibytes }) => mebibytes)),
        },
      ]),
    );
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

async function measure(guest: Guest, command: string): Promise<Figures> {
  await guest.run(`hyperfine -N --warmup 1 --runs ${RUNS_PER_ROUND} --export-json /run/times.json '${command}'`);
  await guest.run(`/usr/bin/time -o /run/peak -f %M ${command}`);
  const [times] = JSON.parse(await guest.run('cat /run/times.json')).results;
  return {
    ms: times.median * 1000,
    processorMs: (times.user + times.system) * 1000,
    mebibytes: Number(await guest.run('cat /run/peak')) / 1024,
  };
}
