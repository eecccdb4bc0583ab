import t from 'tap';
import runtimeHealth from '../../../checks/runtime-health.ts';
import { CONTAINERD } from '../../../src/facts/runtime/containerd/daemon.ts';
import { DEFAULT_SETTINGS } from '../../../src/model/settings.ts';
import { parseVersion } from '../../../src/model/version.ts';
import { factOf, resultOf } from '../../support/inspect.ts';
import { KUBEADM, live, runningFor } from '../../support/system.ts';

const [ON_DISK, SERVED] = ['2.1.4', '1.7.27'];
const listening = (inode) =>
  `0000000000000000: 00000002 00000000 00010000 0001 01 ${inode} /run/containerd/containerd.sock\n`;
const RUNNING = {
  '/proc/700/exe': { link: '/usr/bin/containerd' },
  '/proc/700/maps': '7f00-7f10 r-xp 00000000 fe:00 12 /usr/lib/libc.so.6\n',
  '/proc/700/fd/9': { link: 'socket:[4711]' },
  '/proc/net/unix': listening(4711),
};

function hostWith(
  files,
  { unit = runningFor(60), answer = () => ({ outcome: 'serves', version: `v${SERVED}` }) } = {},
) {
  const { probes } = live({ 'containerd.service': unit }, { 'runtime-api': answer });
  const program = (input) =>
    input.program === '/usr/bin/containerd'
      ? { exitCode: 0, stdout: `containerd v${ON_DISK}`, stderr: '' }
      : probes.program(input);
  return {
    base: KUBEADM,
    assume: { containerd: null },
    files: { '/run/systemd/system': { dir: true }, ...RUNNING, ...files },
    probes: { ...probes, program },
  };
}

const versionWith = (files, more) => factOf(CONTAINERD.version, hostWith(files, more));

t.same(await versionWith({}), parseVersion(SERVED), 'a daemon that runs the program on disk speaks for it');

for (const [why, files, more] of [
  ['the program was replaced', { '/proc/700/exe': { link: '/usr/bin/containerd (deleted)' } }],
  ['a library was replaced', { '/proc/700/maps': '7f00-7f10 r-xp 00000000 fe:00 12 /usr/lib/libc.so.6 (deleted)\n' }],
  ['its libraries cannot be seen', { '/proc/700/maps': { dir: true } }],
  ['another process holds the socket', { '/proc/net/unix': listening(4712) }],
  ['another has taken the socket over', { '/proc/net/unix': listening(4711) + listening(4712) }],
  ['it is stopped', {}, { unit: {} }],
  ['it serves no CRI', {}, { answer: () => ({ outcome: 'no-cri' }) }],
]) {
  t.same(await versionWith(files, more), parseVersion(ON_DISK), `the program is asked if ${why}`);
}

t.test('a runtime that hangs is found out before the time of a check is over', async (t) => {
  const waits = [];
  const answer = ({ timeoutMs }) => waits.push(timeoutMs) && { outcome: 'silent' };
  t.match(await resultOf(runtimeHealth, hostWith({}, { answer })), { status: 'fail', summary: /does not answer/ });
  t.ok(waits.reduce((sum, ms) => sum + ms) < DEFAULT_SETTINGS.timeouts.check * 0.7, `it waits ${waits} ms`);
});
