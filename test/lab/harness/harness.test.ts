import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import t from 'tap';
import { bootContainer, createContainer, KUBELET_VERSIONS, poll } from './index.ts';

t.test('each kubelet runs the pod, in guests that live side by side', async (t) => {
  const guests = await Promise.all(KUBELET_VERSIONS.map((kubelet) => bootContainer(t, { kubelet })));
  await Promise.all(guests.map((guest) => guest.startNode()));
  for (const [index, guest] of guests.entries()) {
    t.equal(await guest.run('kubelet --version'), `Kubernetes v${KUBELET_VERSIONS[index]}`);
    t.equal(await guest.run('cat /run/lab/starts'), 'start');
  }
});

t.test('a guest keeps its disk over a reboot, and a reset heals its node', async (t) => {
  const guest = await createContainer(t);
  await writeFile(`${guest.root}/etc/before-boot`, 'one\n');
  await guest.boot();
  await guest.write('/var/lib/while running', 'two\n');
  await guest.run('systemctl enable kubelet');
  await guest.startNode();
  await guest.reboot({ kernelArgs: ['lab.marker=1'] });
  await guest.waitForPod();
  t.equal(await guest.run("cat /etc/before-boot '/var/lib/while running'"), 'one\ntwo');
  t.match(await guest.run('cat /proc/cmdline'), 'lab.marker=1');
  t.equal(await guest.run('ls /sys/class/net'), 'eth0\nlo\nwire0', 'no link leads out');

  await guest.run('rm /usr/sbin/runc; echo broken > /var/lib/kubelet/config.yaml');
  await guest.reset('1.30.3');
  t.notOk(await guest.succeeds('lab-pod-runs'));
  await t.resolves(guest.startNode());
});

t.test('a guest goes even when its test is killed', async (t) => {
  const script = `
    const { Container } = await import(${JSON.stringify(`${import.meta.dirname}/index.ts`)});
    const guest = await Container.create();
    await guest.boot();
    console.log(guest.root);
    process.kill(process.pid, 'SIGKILL');`;
  const { stdout: root } = await execa('node', ['--import=tsx', '--input-type=module', '-e', script], {
    reject: false,
  });
  t.match(root, /\/root$/);
  t.ok(await poll(60, () => !existsSync(root)));
});
