import t from 'tap';
import hostTools from '../../checks/host-tools.ts';
import { judging, kubelet } from '../support/system.ts';

const judged = judging(hostTools);

t.test('conntrack is asked for through 1.31', async (t) => {
  const files = { '/usr/sbin/conntrack': null };
  t.match(await judged(files, kubelet('1.31.4')), {
    status: 'warn',
    findings: [{ fix: 'Install the package conntrack.' }],
  });
  t.equal((await judged(files, kubelet('1.32.3'))).status, 'pass');
});

t.test('no pod of a cluster starts without mount', async (t) => {
  t.match((await judged({ '/usr/bin/mount': null })).findings, [{ status: 'fail', effect: 'pods' }]);
});

t.test('is unknown in a tree without programs', async (t) => {
  t.equal((await judged({ '/usr/bin': null, '/usr/sbin': null })).status, 'unknown');
});
