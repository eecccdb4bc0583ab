import t from 'tap';
import { warn } from '../../src/engine/plugins/findings.ts';
import { findingsOf, keyOf } from '../../src/gate/decide.ts';
import { entriesOf, unsaid } from '../../src/gate/journal.ts';
import { headline, loginText, noticeText } from '../../src/gate/messages.ts';
import { pass, unknown } from '../../src/model/finding.ts';
import { checkResult } from '../../src/model/report.ts';
import { failing, gated, reportOf } from './reports.ts';

const evidence = [{ path: '/etc/fstab', line: 3, text: '/dev/sda2 none swap' }];
const swap = failing('swap', 'kubelet', { evidence });
const disk = (free) => checkResult('disk', [warn({ summary: 'low', message: `${free} free.`, fix: 'Prune.' })]);

t.test("the kubelet's notice leads with the fault that holds it", async (t) => {
  t.equal(
    noticeText(gated([failing('api-dns', 'cluster'), swap])),
    'kubelet-preflight, 1970-01-01T00:00:00Z: fail[swap]: swap is broken (/etc/fstab:3), and 1 more; ' +
      'the kubelet is held, and starts by itself once this is fixed. For the fix, run kubelet-preflight.',
  );
});

t.test('the socket that confirmed a fault is not given as its place', async (t) => {
  const refusal = { path: '/run/containerd/containerd.sock', text: 'runc: not found' };
  const lines = (all) => {
    const report = gated([failing('binaries', 'pods', { basis: 'both', evidence: all })]);
    return [noticeText(report), entriesOf(report)[0].text];
  };
  for (const text of lines([refusal])) t.match(text, /binaries is broken[;.] /);
  for (const text of lines([{ path: '/srv/runc' }, refusal])) t.match(text, 'binaries is broken (/srv/runc)');
});

t.test('without a failure there is no notice and no login message', async (t) => {
  const report = gated([disk('1 GiB'), checkResult('swap', [pass('off')])]);
  t.same([noticeText(report), loginText(report)], [undefined, undefined]);
});

t.test('the login message is short, and quotes no file', async (t) => {
  const text = loginText(
    gated([swap, ...Array.from({ length: 30 }, (_, n) => failing(`c${n}`, 'cluster'))], {
      mode: 'report',
      action: 'passed',
    }),
  );
  t.match(text, /^kubelet-preflight, 1970.*enforce mode would hold it\.\n {2}fail.swap.*\n(.*\n){4} {2}and 26 more\n/);
  t.notMatch(text, 'sda2');
});

t.test("a host's text cannot steer a terminal, or forge a line of the journal", async (t) => {
  const nasty = 'x\n<0>forged\x1b[2J';
  const report = gated([failing('a', 'kubelet', { summary: nasty, fix: nasty, evidence: [{ path: nasty }] })]);
  for (const text of [noticeText(report), loginText(report).split('\n')[1], entriesOf(report)[0].text]) {
    t.match(text, String.raw`x\n<0>forged\x1b[2J`);
    t.match(text, /^[ -~]+$/);
  }
});

t.test('the journal gets each cause once, at its priority', async (t) => {
  const first = entriesOf(gated([disk('2 GiB'), swap]));
  t.match(first, [
    { level: 'error', text: 'fail[swap]: swap is broken (/etc/fstab:3). It will stop. Fix: Mend it.' },
    { level: 'warn', text: 'warn[disk]' },
    { level: 'error', text: 'the kubelet is held' },
  ]);
  const news = (checks) =>
    unsaid(
      entriesOf(gated(checks)),
      first.map(({ key }) => key),
    ).map(({ level, text }) => `${level} ${text.split(':')[0]}`);
  t.same(news([disk('1 GiB'), swap]), [], 'a changed figure is no news');
  t.same(news([swap, failing('ports', 'kubelet')]), ['error fail[ports]']);
  t.same(news([disk('1 GiB')]), ['notice no check fails']);
});

t.test('checks that came to no result are never called sound', async (t) => {
  const cutOff = checkResult('swap', [unknown('the run was interrupted')]);
  const report = gated([cutOff], { action: 'passed' });
  for (const text of [headline(report), noticeText(report), loginText(report)]) t.match(text, 'the node is unchecked');
  t.equal(
    headline(gated([cutOff, disk('1 GiB')], { action: 'passed' })),
    '1 check could not tell, and the others found no failure',
  );
});

t.test('only a hold is called one, and a serving node hears of its next boot', async (t) => {
  for (const action of ['passed', 'pods-running', 'trying', 'unconfirmed', 'not-asked'])
    t.notMatch(headline(gated([swap], { action })), 'held', action);
  t.match(headline(gated([swap], { action: 'pods-running', host: { podsRunning: true } })), 'at the next boot');
});

t.test('a kubelet that stays up withdraws the prediction, unless that may be of the runtime', async (t) => {
  const stayedUp = (check) =>
    gated([check], { action: 'trying', stayedUp: true, predictedExits: findingsOf(reportOf([check])).map(keyOf) });
  const wrong = /prediction.* was wrong.*kubelet-preflight snapshot/;
  t.match(stayedUp(swap), { verdict: 'warn', gate: { wouldHold: false, disproved: ['swap'] } });
  t.match(headline(stayedUp(swap)), wrong);
  t.match(stayedUp(failing('units', 'kubelet')), { verdict: 'fail', checks: [{ findings: [{ message: wrong }] }] });
  t.equal(stayedUp({ ...swap, plugin: true }).gate.disproved, undefined);
});
