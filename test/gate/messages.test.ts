import t from 'tap';
import { entriesOf, unsaid } from '../../src/gate/journal.ts';
import { loginText, noticeText } from '../../src/gate/messages.ts';
import { pass, warn } from '../../src/model/finding.ts';
import { checkResult } from '../../src/model/report.ts';
import { failing, gated } from './reports.ts';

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

t.test('without a failure there is no notice and no login message', async (t) => {
  const report = gated([disk('1 GiB'), checkResult('swap', [pass('off')])]);
  t.same([noticeText(report), loginText(report)], [undefined, undefined]);
});

t.test('the login message is short, and quotes no file', async (t) => {
  const text = loginText(gated([swap, ...Array.from({ length: 30 }, (_, n) => failing(`c${n}`, 'cluster'))], 'report'));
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
