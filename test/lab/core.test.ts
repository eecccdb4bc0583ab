import t from 'tap';
import { bootContainer, bootVm } from './harness/index.ts';

async function failures(guest, ...args) {
  const { checks } = await guest.report(...args);
  return checks.flatMap(({ id, findings }) =>
    findings.filter(({ status }) => status === 'fail').map((one) => ({ id, ...one })),
  );
}

/** The agent must blame this one check, and no other. */
async function onlyFailure(t, guest, pattern, ...args) {
  const found = await failures(guest, ...args);
  t.match(found, [pattern], `${pattern.id} names the cause`);
  t.equal(found.length, 1, 'one cause, one failure', { found });
  return found[0];
}

async function pasteFix(t, guest, { commands }) {
  t.comment(commands.join('\n'));
  await guest.run(commands.join('\n'));
  await guest.waitForPod();
  t.same(await failures(guest), [], 'after its own fix the pod runs, and the agent passes');
}

const logged = (text) => `journalctl --unit kubelet --output cat | grep --fixed-strings '${text}'`;

async function nodeWithAgent(t, boot = bootContainer) {
  const guest = await boot(t);
  await guest.installAgent();
  return guest;
}

t.test('a healthy node passes, before its kubelet starts and while its pod runs', async (t) => {
  const guest = await nodeWithAgent(t);
  t.notOk(await guest.succeeds('command -v node'), 'the guest has no Node');
  t.same(await failures(guest), []);
  await guest.startNode();
  const { checks } = await guest.report();
  const statuses = Object.fromEntries(checks.map(({ id, status }) => [id, status]));
  t.match(statuses, { binaries: 'pass', 'containerd-opt-path': 'pass', 'cgroup-driver': 'pass' });
  t.same(
    checks.filter(({ status }) => status === 'fail' || status === 'unknown'),
    [],
  );
  t.ok(await guest.succeeds('kubelet-preflight'), 'the exit status is 0');
});

t.test('a kubelet that is not where its unit looks', async (t) => {
  const guest = await nodeWithAgent(t);
  await guest.run('mv /usr/local/bin/kubelet /usr/bin/kubelet; systemctl start kubelet');
  await guest.until('[ "$(systemctl show kubelet --value --property ExecMainStatus)" = 203 ]');
  t.equal((await guest.attempt('kubelet-preflight')).exitCode, 1);
  const failure = await onlyFailure(t, guest, {
    id: 'binaries',
    effect: 'kubelet',
    message: '/usr/local/bin/kubelet',
    evidence: [{ path: '/etc/systemd/system/kubelet.service', line: 9 }],
  });
  await pasteFix(t, guest, failure);
});

t.test("runc on the kubelet's PATH, and off containerd's", async (t) => {
  const guest = await nodeWithAgent(t);
  await guest.write('/etc/default/kubelet', 'PATH=/opendata/bin:/usr/local/bin:/usr/sbin:/usr/bin\n');
  await guest.run('mkdir -p /opendata/bin; mv /usr/sbin/runc /opendata/bin; rm /usr/bin/runc');
  await guest.run('cp /etc/default/kubelet /etc/environment; systemctl start kubelet');
  await guest.until(logged('executable file not found in $PATH'));
  const failure = await onlyFailure(t, guest, { id: 'containerd-opt-path', effect: 'pods', message: '/opendata/bin' });
  await pasteFix(t, guest, failure);
});

t.test('an API name that the name server does not know', async (t) => {
  const guest = await nodeWithAgent(t);
  const api = ['--api-server', 'https://api-int.lab.test:6443', '--only', 'api-dns'];
  await guest.write('/etc/dnsmasq.conf', 'no-resolv\nno-hosts\nlocal=/#/\n');
  await guest.run('systemd-run --unit dns dnsmasq --keep-in-foreground');
  await guest.until("ss --udp --listening --numeric | grep ':53 '");
  t.notOk(await guest.succeeds('getent hosts api-int.lab.test'));
  const { fix } = await onlyFailure(
    t,
    guest,
    { id: 'api-dns', effect: 'cluster', message: 'api-int.lab.test' },
    ...api,
  );

  // The fix is for the name server, so it has no commands. Its words must say which record to add, and where.
  t.comment(fix);
  t.match(fix, '192.0.2.15');
  const [record] = /host-record=[\w.-]+,/.exec(fix);
  await guest.run(`echo ${record}192.0.2.10 >> /etc/dnsmasq.conf; systemctl restart dns`);
  await guest.until('getent hosts api-int.lab.test');
  t.match((await guest.report(...api)).checks, [{ id: 'api-dns', status: 'pass', summary: '192.0.2.10' }]);
});

t.test('cgroup drivers that differ, on a machine with real cgroups', async (t) => {
  const guest = await nodeWithAgent(t, bootVm);
  await guest.run("sed -i 's/Driver: systemd/Driver: cgroupfs/' /var/lib/kubelet/config.yaml; systemctl start kubelet");
  await guest.until(logged('expected cgroupsPath to be of format'), 300);
  const failure = await onlyFailure(t, guest, { id: 'cgroup-driver', effect: 'pods', message: /cgroupfs/ });
  await pasteFix(t, guest, failure);
});
