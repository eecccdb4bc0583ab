import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import t from 'tap';
import { elfProgram, scratchFolder } from '../../support/tree.ts';
import { bootContainer, builtAgent } from '../harness/index.ts';
import { addUser, giveIdentity, into, isolated, sshConfig } from './ssh-access.ts';

const [edge, inner] = await Promise.all([bootContainer(t), bootContainer(t)]);
await giveIdentity(inner, 'inner');
// One host has Debian's dash for sh, and one has bash, as Red Hat's systems do.
await inner.run('ln -sf bash /bin/sh');
await addUser(edge, 'plain', { sudo: false });
await addUser(inner, 'admin', { sudo: true });
// A private link between the two guests, so that only edge can reach inner.
const [, , innerInit] = inner.inNetwork;
await execa`${edge.inNetwork} ip link add link0 type veth peer name link0 netns ${innerInit}`;
await edge.run('ip address add 198.51.100.1/24 dev link0; ip link set link0 up');
await inner.run('ip address add 198.51.100.2/24 dev link0; ip link set link0 up; chmod -x /usr/sbin/runc');
await inner.run('for folder in /tmp /var/tmp; do mount -t tmpfs -o noexec tmpfs $folder; done');

const config = sshConfig(edge, {
  edge: ['User root', into(edge), 'RequestTTY force'],
  plain: ['User plain', into(edge)],
  inner: ['User admin', 'HostName 198.51.100.2', 'ProxyJump edge'],
  down: ['HostName 127.0.0.1', 'Port 2', 'ProxyJump edge'],
  stranger: ['User root', 'HostKeyAlias another', into(edge)],
});
const ssh = (...args) => isolated(builtAgent(), ['ssh', '-F', config, ...args]);
const copies = (guest) =>
  guest.run(
    "find /tmp /var/tmp /root /home /var/cache -path '*/.kubelet-preflight-*' -type f -printf '%u %m %h\\n' | sort",
  );

t.test('a fleet: one host direct, one through a jump host, one unreachable, one with an unknown key', async (t) => {
  const { stdout, stderr, exitCode } = await ssh('edge', 'inner', 'down', 'stranger', '--format', 'json');
  const summary = JSON.parse(stdout);
  t.equal(exitCode, 2);
  t.match(summary.hosts, [
    { host: 'edge', name: 'node1', verdict: /pass|warn|unknown/ },
    { host: 'inner', name: 'inner', verdict: 'fail' },
  ]);
  t.notMatch(stdout, 'withoutRoot');
  t.match(summary.unchecked, [
    { host: 'down', reason: /Connection refused/ },
    { host: 'stranger', reason: /Host key verification failed/ },
  ]);
  t.match(summary.causes[0], { status: 'fail', summary: /runc/, hosts: ['inner'] });
  t.same(
    summary.wouldHold.map(({ host }) => host),
    ['inner'],
  );
  t.match(stderr, /inner: uploading the agent, 100%/);
  t.equal(await copies(edge), 'root 700 /var/tmp/.kubelet-preflight-0');
  t.equal(
    await copies(inner),
    'root 700 /root/.kubelet-preflight-0',
    'under sudo it is root who owns it, and noexec folders are passed over',
  );
});

t.test('the second run uploads nothing', async (t) => {
  const { stdout, stderr, exitCode } = await ssh('edge', 'inner');
  t.same([exitCode, stderr], [1, '']);
  t.match(stdout, /^fail\[[\w-]+\] 1 host: .*runc.*\n {2}hosts: +inner\n/);
});

t.test('without sudo it still checks, and says what it could not see', async (t) => {
  await edge.run('chmod 600 /var/lib/kubelet/config.yaml');
  const { stdout, stderr, exitCode } = await ssh('plain');
  t.equal(exitCode, 0);
  t.match(stderr, /plain: checked without root \(sudo: a password is required\)/);
  t.match(stdout, /unknown: reading .*config\.yaml needs root/);
  t.match(
    (await ssh('plain', 'edge')).stdout,
    /fail\[fleet\] 2 hosts: duplicate host name node1.*without root 1 host: sudo: a password/s,
  );
});

t.test("root does not use another user's folder, even with the right binary in it", async (t) => {
  await edge.run(
    'cd /var/tmp; rm -r .kubelet-preflight-0; mv .kubelet-preflight-$(id -u plain) .kubelet-preflight-0; chmod 777 /tmp; chmod -t /tmp',
  );
  t.match(await ssh('edge'), { exitCode: 0, stderr: /uploading/ });
  t.equal(await copies(edge), 'plain 700 /var/tmp/.kubelet-preflight-0\nroot 700 /root/.kubelet-preflight-0');
});

t.test('a host with no usable folder says why for each', async (t) => {
  await edge.run('mount -t tmpfs -o size=1m tmpfs /var/tmp; chmod 500 ~plain; mount -o remount,noexec /dev/shm');
  const reasons =
    /no folder can hold the agent; \/var\/tmp: no room; \/tmp: others can change it; \/home\/plain: cannot write;.*\/dev\/shm: noexec/;
  t.match(await ssh('plain'), { exitCode: 2, stdout: reasons });
});

t.test('plain ssh gives the same report with and without a terminal', async (t) => {
  await inner.installAgent();
  const check = (terminal) =>
    isolated(
      'ssh',
      ['-F', config, terminal, 'inner', 'sudo kubelet-preflight --all --only units,binaries,containerd-opt-path'],
      { env: { TERM: 'xterm' } },
    );
  const [piped, shown] = [await check('-T'), await check('-tt')];
  const words = (text) => stripVTControlCharacters(text).trim().split(/\s+/);
  t.same([piped.exitCode, shown.exitCode], [1, 1]);
  t.same([piped.stdout.includes('\x1b'), shown.stdout.includes('\x1b')], [false, true]);
  t.same(words(shown.stdout), words(piped.stdout));
});

t.test('each host gets the build for its architecture', async (t) => {
  await inner.write('/usr/bin/uname', '#!/bin/sh\ncase $1 in -m) echo aarch64 ;; *) echo Linux ;; esac\n', 0o755);
  t.match((await ssh('inner')).stdout, 'inner: no build for Linux aarch64: add one with --binary');
  const arm = join(scratchFolder(), 'arm64');
  writeFileSync(arm, elfProgram('aarch64'));
  const summary = JSON.parse((await ssh('edge', 'inner', '--binary', arm, '--format', 'json')).stdout);
  // The guest only claims to be Arm, so the build arrives and cannot run.
  t.match(summary, {
    hosts: [{ host: 'edge' }],
    unchecked: [{ host: 'inner', reason: /agent ended with status 12[67]/ }],
  });
  t.ok(
    await inner.succeeds(`test -x /root/.kubelet-preflight-0/${(await execa`sha256sum ${arm}`).stdout.slice(0, 64)}`),
  );
});
