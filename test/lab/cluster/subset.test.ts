import t from 'tap';
import { FAULTS } from './faults.ts';
import { bootWorker, init, joinCommand, LONG, runsPod, startFirstNode, startPlane, startWorker } from './machines.ts';
import { describeTrial, isNamed, keepState, tryOnFirstNode, tryOnWorker } from './trial.ts';
import { watching } from './watch.ts';

const faults = (...numbers) => FAULTS.filter(({ name }) => numbers.includes(Number.parseInt(name, 10)));

async function nothingFails(t, guest, what, act) {
  const { looks, failures } = await watching(guest, act);
  t.same(failures, [], `nothing fails at any of ${looks} moments of ${what}`);
}

function expectNamed(t, trial) {
  t.ok(isNamed(trial) && trial.fix !== 'fails', describeTrial(trial));
}

t.test('a worker', async (t) => {
  const plane = await startPlane();
  t.teardown(() => plane.destroy());

  await t.test('that is healthy', async (t) => {
    const worker = await startWorker(plane);
    t.teardown(async () => {
      await worker.destroy();
      await plane.run('kubectl delete pods,nodes,csr --all --force');
    });
    await nothingFails(t, worker, 'kubeadm join', async () => {
      await worker.run(await joinCommand(plane), LONG);
      t.ok(await runsPod(plane, 'joined'), 'it runs a pod');
    });
    await worker.shutdown();
    await bootWorker(worker, plane);
    await nothingFails(t, worker, 'a reboot', async () =>
      t.ok(await runsPod(plane, 'rebooted'), 'it runs a pod again'),
    );
    await nothingFails(t, worker, 'kubeadm reset', () => worker.run('kubeadm reset --force', LONG));
  });

  for (const fault of faults(12, 19, 23)) expectNamed(t, await tryOnWorker(fault, plane));
});

t.test('a control-plane node', async (t) => {
  const node = await startFirstNode();
  t.teardown(() => node.destroy());
  await nothingFails(t, node, 'kubeadm init', async () => {
    await init(node);
    t.ok(await runsPod(node, 'first'), 'it runs a pod');
  });
  await node.reboot({ until: 'systemctl is-active lab-container' });
  await nothingFails(t, node, 'a reboot', async () => t.ok(await runsPod(node, 'rebooted'), 'it runs a pod again'));

  await keepState(node);
  // The last one's fix leaves a healthy control plane to reset.
  for (const fault of [...faults(56), ...faults(54)]) expectNamed(t, await tryOnFirstNode(fault, node));
  await nothingFails(t, node, 'kubeadm reset', () => node.run('kubeadm reset --force', LONG));
});
