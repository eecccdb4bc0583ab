import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { scratchFolder } from '../../support/tree.ts';
import { bootContainer, builtAgent } from '../harness/index.ts';
import { addUser, giveIdentity, into, isolated, sshConfig } from './ssh-access.ts';

const ANSIBLE = join(import.meta.dirname, '../../../ansible');
const NOT_JOINED = readFileSync(join(import.meta.dirname, 'kubespray-node.sh'), 'utf8');

const [node1, node2] = await Promise.all([bootContainer(t), bootContainer(t, { kubelet: '1.23.6' })]);
await giveIdentity(node2, 'node2');
for (const guest of [node1, node2]) await addUser(guest, 'admin', { sudo: true });
await node1.run(`runtime=containerd; ${NOT_JOINED}`);
await node2.run(`runtime=docker; ${NOT_JOINED}`);

const cwd = scratchFolder();
mkdirSync(join(cwd, 'inventory/group_vars/all'), { recursive: true });
writeFileSync(
  join(cwd, 'inventory/hosts.ini'),
  '[kube_control_plane]\nnode1\n[kube_node]\nnode1\nnode2\n[etcd]\netcd1\n',
);
writeFileSync(
  join(cwd, 'inventory/group_vars/all/all.yml'),
  `bin_dir: /opendata/bin\nkubelet_preflight_binary: ${builtAgent()}\n`,
);
writeFileSync(
  join(cwd, 'install.yml'),
  `- hosts: kube_node
  gather_facts: false
  tasks:
    - ansible.builtin.include_role: { name: kubelet_preflight, tasks_from: check }
    - ansible.builtin.debug: { msg: kubeadm join would run now }
`,
);
const config = sshConfig(node1, {
  node1: ['User admin', into(node1)],
  node2: ['User admin', into(node2)],
  node3: [into(node1, 9)],
});
const env = {
  ANSIBLE_ROLES_PATH: `${ANSIBLE}/roles`,
  ANSIBLE_SSH_ARGS: `-F ${config} -o ControlMaster=auto -o ControlPersist=5s`,
  ANSIBLE_PIPELINING: 'true',
  PWD: cwd,
};
const play = (playbook, ...args) =>
  isolated('ansible-playbook', ['-i', 'inventory/hosts.ini', playbook, ...args], { cwd, env, all: true });
const preflight = (...args) => play(`${ANSIBLE}/preflight.yml`, ...args);
const failureOf = (host, output) => output.split('\n').find((line) => line.startsWith(`fatal: [${host}]`));
const changes = ({ all }) => [...all.matchAll(/ changed=(\d+)/g)].map(([, count]) => Number(count));

t.test('before the join, both kubespray incidents stop the play with their cause', async (t) => {
  const { exitCode, all } = await play('install.yml');
  t.equal(exitCode, 2, { all });
  t.match(failureOf('node1', all), /fail\[containerd-opt-path\]: .*runc.*\/opendata\/bin.*Fix: /);
  t.match(
    failureOf('node2', all),
    /fail\[cgroup-driver\]: .*systemd.*cgroupfs.*At \/etc\/kubernetes\/kubelet-config.yaml:\d+.*Fix: /,
  );
  t.notMatch(all, 'kubeadm join would run now');
});

t.test('the playbook collects and summarises the reports, and installs nothing unless asked', async (t) => {
  const result = await preflight();
  t.equal(result.exitCode, 2, { all: result.all });
  t.match(result.all, /fail\[containerd-opt-path\] 1 host: .*FAIL 2 hosts: 2 fail.*would hold 2 hosts/s);
  t.match(result.all, 'cgroupDriver: systemd # {{ unrendered }}', "a host's text is not taken for a template");
  t.same(changes(result), [0, 0]);
  const reports = join(cwd, 'kubelet-preflight-reports');
  t.same(readdirSync(reports), ['node1.json', 'node2.json']);
  t.match(JSON.parse(readFileSync(join(reports, 'node2.json'), 'utf8')).host, {
    name: 'node2',
    layout: 'kubespray',
    stage: 'not-joined',
  });
  t.notOk(await node1.succeeds('systemctl cat kubelet-preflight'));
});

t.test('one broken node stops the others too, and once both are mended the install goes on', async (t) => {
  await node1.run(
    `printf '[plugins."io.containerd.internal.v1.opt"]\\npath = "/opendata"\\n' >> /etc/containerd/config.toml; systemctl restart containerd`,
  );
  t.notMatch((await play('install.yml')).all, 'kubeadm join would run now');
  await node2.run("sed -i 's/cgroupDriver: systemd/cgroupDriver: cgroupfs/' /etc/kubernetes/kubelet-config.yaml");
  const { exitCode, all } = await play('install.yml');
  t.equal(exitCode, 0, { all });
  t.equal(all.match(/"kubeadm join would run now"/g).length, 2);
});

t.test('it installs the gate, and a second run changes nothing', async (t) => {
  const settings = {
    kubelet_preflight_install: true,
    kubelet_preflight_mode: 'enforce',
    kubelet_preflight_config: { skip: ['units'] },
  };
  const [first, second] = [
    await preflight('-e', JSON.stringify(settings)),
    await preflight('-e', JSON.stringify(settings)),
  ];
  t.same([first.exitCode, second.exitCode], [0, 0], { all: first.all });
  t.same(changes(first), [4, 4]);
  t.same(changes(second), [0, 0]);
  t.match(
    await node1.run('cat /etc/kubelet-preflight/config.yaml'),
    /bin_dir: \/opendata\/bin\nmode: enforce\nskip:\n- units/,
  );
  t.match(await node2.run('systemctl show -P Wants kubelet'), 'kubelet-preflight-retry.service');
});

t.test('a config that the agent refuses is not installed', async (t) => {
  const settings = { kubelet_preflight_install: true, kubelet_preflight_config: { skip: ['unitz'] } };
  t.match(await preflight('--limit', 'node1', '-e', JSON.stringify(settings)), { exitCode: 2, all: /unitz.*units/ });
  t.notMatch(await node1.run('cat /etc/kubelet-preflight/config.yaml'), 'unitz');
});

t.test('the summary lists a host that cannot be reached, and one whose run failed', async (t) => {
  writeFileSync(join(cwd, 'more.ini'), `[kube_node]\nnode2 kubelet_preflight_args="['--only', 'unitz']"\nnode3\n`);
  const { exitCode, all } = await preflight('-i', 'more.ini');
  t.not(exitCode, 0);
  t.match(all, /not checked node2: its run failed: .*unitz/);
  t.match(all, /not checked node3: unreachable: /);
  t.match(all, /3 hosts: .*2 not checked/);
});

t.test('two healthy nodes with one name fail the play', async (t) => {
  await node2.run('hostname node1');
  const result = await preflight('-e', JSON.stringify({ kubelet_preflight_args: ['--only', 'units'] }));
  t.match(result, { exitCode: 2, all: /duplicate host name node1.*Some nodes share a host name/s });
});
