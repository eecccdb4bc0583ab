import t from 'tap';
import ports from '../../checks/ports.ts';
import { config, judging, live, runningFor } from '../support/system.ts';

const judged = judging(ports);
const base = 'kubelet/port-10250-taken';

t.test('names the owner, and the command that stops it', async (t) => {
  t.match((await judged({}, { base })).findings[0], {
    effect: 'kubelet',
    message: /site-agent \(process 812, in site-agent.service\)/,
    commands: undefined,
    manualCommands: ['systemctl disable --now site-agent'],
  });
});

for (const unit of ['ssh', 'sshd', 'sshd@3-192.0.2.1:22', 'dropbear', 'containerd', 'user@0']) {
  t.test(`never offers to disable ${unit}, which only holds the port's owner`, async (t) => {
    const [finding] = (await judged({ '/proc/812/cgroup': `0::/system.slice/${unit}.service\n` }, { base })).findings;
    t.ok(finding.message.includes(`in ${unit}.service`));
    t.match(finding, { fix: /^End site-agent with "kill 812"/, commands: undefined, manualCommands: undefined });
  });
}

t.test('a socket of root whose owner cannot be seen is unknown', async (t) => {
  t.equal((await judged({ '/proc/812': null }, { base })).status, 'unknown');
});

t.test("the unit's main process is the kubelet, whatever its name and cgroup", async (t) => {
  const state = live({ 'kubelet.service': runningFor(5, { MainPID: 812 }) });
  t.equal((await judged({}, { base, ...state })).status, 'pass');
});

t.test('a kubelet on another port, or with no server, is not in conflict', async (t) => {
  t.equal((await judged(config('port: 10260'), { base })).status, 'pass');
  t.equal((await judged(config('enableServer: false'), { base })).status, 'pass');
});

t.test('an IPv6 wildcard may or may not cover an IPv4 address', async (t) => {
  t.equal((await judged(config('address: 127.0.0.1'), { base: 'system/port-held-by-microk8s' })).status, 'warn');
});

t.test('the kubelet cannot open one port twice', async (t) => {
  t.match(await judged(config('readOnlyPort: 10250')), { status: 'fail', summary: /are the same/ });
});

t.test('finds the listener among 100,000 connections to its port', async (t) => {
  const row = (inode) =>
    `${inode}: 0B0200C0:280A 0A0200C0:9C40 01 00000000:00000000 00:00000000 00000000 0 0 ${inode} 1\n`;
  const table = { '/proc/net/tcp': Array.from({ length: 100_000 }, (_, index) => row(index + 40_000)).join('') };
  t.equal((await judged(table, { base })).status, 'pass');
  const listener = '1: 00000000:280A 00000000:0000 0A 00000000:00000000 00:00000000 00000000 0 0 31337 1\n';
  t.equal((await judged({ '/proc/net/tcp': table['/proc/net/tcp'] + listener }, { base })).status, 'fail');
});
