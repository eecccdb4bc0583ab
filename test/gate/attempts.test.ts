import t from 'tap';
import { examineNode, withEarlierProblems } from '../../src/gate/attempts.ts';
import { pass, unknown } from '../../src/model/finding.ts';
import { checkResult } from '../../src/model/report.ts';
import { failing, fakeClock, reportOf } from './reports.ts';

const [dns, swap] = [failing('api-dns', 'cluster'), failing('swap', 'kubelet')];
const runc = (basis) => failing('binaries', 'pods', { basis });
const untried = checkResult('trial-pod', [unknown('the runtime does not answer')]);

/** `checksAt` gives the results by the milliseconds since the gate began. */
async function examine(checksAt, { runMs = 100, ...occasion } = {}) {
  const clock = fakeClock();
  const examine = async () => {
    const report = reportOf(checksAt(clock.now()));
    await clock.sleep(runMs);
    return report;
  };
  const report = await examineNode({ ...clock, examine, atBoot: true, needsTrial: true, ...occasion });
  return { report, elapsed: clock.now() };
}

t.test('at boot, a name that resolves late is no failure', async (t) => {
  t.match(await examine((ms) => (ms < 3000 ? [dns] : [])), { report: { verdict: 'pass' }, elapsed: 3400 });
});

t.test('at boot, no lookup begins after five seconds', async (t) => {
  t.match(await examine(() => [dns]), { report: { verdict: 'fail' }, elapsed: 4500 });
  t.equal((await examine(() => [dns], { runMs: 2000 })).elapsed, 5000);
  t.equal((await examine(() => [dns], { runMs: 6000 })).elapsed, 6000);
});

t.test('a runtime that is still starting gets eight seconds to confirm a failure of the pods', async (t) => {
  const late = await examine((ms) => (ms < 2000 ? [runc('predicted'), untried] : [runc('both')]));
  t.match(late, { report: { checks: [{ findings: [{ basis: 'both' }] }] }, elapsed: 2300 });
  t.equal((await examine(() => [runc('predicted'), untried])).elapsed, 7800);
});

t.test('nothing else is waited for', async (t) => {
  const ran = checkResult('trial-pod', [pass('it ran')]);
  for (const [what, checks, occasion] of [
    ['other faults', [swap, failing('api-server', 'cluster'), untried]],
    ['DNS at a later start', [dns], { atBoot: false }],
    ['a trial on a node without a fault', [untried]],
    ['a trial that cannot hold', [runc('predicted'), untried], { needsTrial: false }],
    ['a trial that ran', [runc('predicted'), ran]],
  ])
    t.equal((await examine(() => checks, occasion)).elapsed, 100, what);
});

t.test('a held kubelet that retries at once is slowed down, but not past its next try', async (t) => {
  const after = async (previous) => (await examine(() => [swap], { previous })).elapsed;
  t.equal(await after({ action: 'held', at: -100 }), 3000);
  t.equal(await after({ action: 'held', at: -100, heldUntil: 500 }), 600);
  t.equal(await after({ action: 'held', at: -10_000 }), 100);
  t.equal(await after({ action: 'trying', at: -100 }), 100);
});

t.test('a hurried run keeps an earlier problem of the network, and nothing that could hold or mislead', async (t) => {
  const kept = (before) =>
    withEarlierProblems(reportOf([checkResult(before.id, [unknown('no time')])]), reportOf([before]))[0].status;
  t.same([dns, swap, checkResult('api-dns', [pass('found')])].map(kept), ['fail', 'unknown', 'unknown']);
});
