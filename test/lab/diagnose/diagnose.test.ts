import t from 'tap';
import { bootContainer } from '../harness/index.ts';

const FORMS = ['short-iso', 'short-monotonic', 'json', 'json-pretty', 'cat', 'verbose'];

async function failures(guest, command = 'kubelet-preflight diagnose') {
  const { stdout } = await guest.attempt(`journalctl --sync; ${command} --format json`);
  return JSON.parse(stdout).checks.flatMap(({ id, status }) => (status === 'fail' ? id : []));
}

t.test("reads the node's own journal, in every form, and sees the fault end", async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  await guest.run('mv /usr/sbin/runc /root/; systemctl restart containerd kubelet');
  await guest.until('journalctl -u kubelet | grep "executable file not found"', 90);
  t.same(await failures(guest), ['containerd-opt-path']);
  for (const form of FORMS) {
    const piped = `journalctl -b -o ${form} | kubelet-preflight diagnose -`;
    t.same(await failures(guest, piped), ['containerd-opt-path'], form);
  }

  await guest.run('mv /root/runc /usr/sbin/; systemctl restart kubelet');
  await guest.waitForPod();
  await guest.until('journalctl -u containerd | grep "returns sandbox id"', 90);
  t.same(await failures(guest), []);
});

t.test("names the fault in a real Docker's daemon.json", async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  await guest.write('/etc/docker/daemon.json', '{"debug": true,}\n');
  await guest.attempt('systemctl start docker');
  await guest.until('journalctl -u docker | grep daemon.json', 60);
  t.same(await failures(guest), ['runtime-config']);
});
