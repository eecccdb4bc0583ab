import t from 'tap';
import inotify from '../../checks/inotify.ts';
import { judging, live } from '../support/system.ts';

const judged = judging(inotify);
const trial = (exhausted) => live({}, { 'inotify-trial': () => ({ asRoot: true, exhausted }) });
const holder = (name) => ({
  '/proc/812/comm': `${name}\n`,
  '/proc/812/fd/7': { link: 'anon_inode:inotify' },
  '/proc/812/fdinfo/7': 'pos: 0\ninotify wd:1 ino:2\ninotify wd:2 ino:3\n',
});

t.test('names who holds the watches', async (t) => {
  t.match((await judged(holder('shipper'), trial('max_user_watches'))).findings, [
    { effect: 'kubelet', observed: 'shipper holds 2' },
  ]);
  t.equal((await judged(holder('shipper'), trial(undefined))).status, 'pass');
});

t.test('a running kubelet gives back its own at a restart', async (t) => {
  t.equal((await judged(holder('kubelet'), trial('max_user_instances'))).status, 'warn');
});

t.test("another user's instances do not count", async (t) => {
  const files = { '/proc/812/status': 'Uid:\t1000\t1000\t1000\t1000\n' };
  t.match(await judged(files, { base: 'system/inotify-instances-used-up' }), { status: 'warn', summary: /is low/ });
});
