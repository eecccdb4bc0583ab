import t from 'tap';
import clock from '../../checks/clock.ts';
import { resultOf } from '../support/inspect.ts';

const base = 'kubeadm-containerd-1.7';
const CHRONY = { '/etc/systemd/system/multi-user.target.wants/chronyd.service': { link: '/dev/zero' } };

function judged(stdout, aheadMs = 0, files = {}) {
  const probes = {
    program: () => ({ exitCode: 0, stdout, stderr: '' }),
    greeting: () => ({ outcome: 'served', chain: [], aheadMs }),
  };
  return resultOf(clock, { base, files: { '/run/systemd/system': { dir: true }, ...files }, probes });
}
const tracking = (offset, leap) => `C0000201,192.0.2.1,3,1700000000.0,${offset},0,0,0,0,0,0,0,64.0,${leap}\n`;

t.test('asks timedatectl, new and old', async (t) => {
  t.equal((await judged('System clock synchronized: yes\n')).status, 'pass');
  t.match((await judged('NTP synchronized: no\n')).findings[0], { status: 'warn', message: /No time service/ });
});

t.test('asks chrony where that keeps the time', async (t) => {
  t.equal((await judged(tracking(0.001, 'Normal'), 0, CHRONY)).status, 'pass');
  t.match(await judged(tracking(0, 'Not synchronised'), 0, CHRONY), { summary: /not synchronised/ });
  t.match((await judged(tracking(7200, 'Normal'), 0, CHRONY)).findings[0], {
    message: /2 hours behind/,
    commands: ['chronyc makestep'],
  });
});

t.test("warns of a clock that differs from the API server's", async (t) => {
  t.match((await judged('synchronized: yes', -600_000)).findings[0], {
    status: 'warn',
    message: /10 minutes ahead of/,
  });
});

t.test('a tree has no clock', async (t) => t.equal((await resultOf(clock, { base })).status, 'skip'));
