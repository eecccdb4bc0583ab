import t from 'tap';
import { examineNode } from '../../src/gate/attempts.ts';
import { failing, gated } from './reports.ts';

const START = 100_000;
const [dns, swap] = [failing('api-dns', 'cluster'), failing('swap', 'kubelet')];

/** `faultsAt` gives the failures by the milliseconds since the gate began. No real time passes. */
async function examine(faultsAt, { last, occasion = 'start', runMs = 100 } = {}) {
  let elapsed = 0;
  const runs = [];
  const examiner = {
    signal: new AbortController().signal,
    now: () => START + elapsed,
    sleep: async (ms) => {
      elapsed += ms;
    },
    async examine(only) {
      runs.push(only ?? 'all');
      const faults = faultsAt(elapsed).filter(({ id }) => only?.includes(id) ?? true);
      elapsed += runMs;
      return gated(faults, 'enforce', occasion);
    },
  };
  return { ...(await examineNode(examiner, last)), elapsed, runs };
}

const memory = (agoMs, details = {}) => ({
  occasion: 'start',
  said: [],
  holdingChecks: ['swap'],
  endedAt: START - agoMs,
  fullRun: { endedAt: START - agoMs, tookMs: 100 },
  ...details,
});

t.test('at boot, a name that resolves late is no failure', async (t) => {
  t.match(await examine((ms) => (ms < 3000 ? [dns] : [])), { report: { verdict: 'pass' }, elapsed: 3400 });
});

t.test('at boot, no lookup begins after five seconds', async (t) => {
  t.match(await examine(() => [dns]), { report: { verdict: 'fail' }, elapsed: 4500 });
  t.equal((await examine(() => [dns], { runMs: 2000 })).elapsed, 5000);
  t.equal((await examine(() => [dns], { runMs: 6000 })).elapsed, 6000);
});

t.test('nothing else is waited for', async (t) => {
  t.same((await examine(() => [swap, failing('api-server', 'cluster')])).runs, ['all'], 'other faults');
  t.same((await examine(() => [dns], { last: memory(10_000) })).runs, ['all'], 'a later start');
  t.same((await examine(() => [dns], { occasion: 'recheck' })).runs, ['all'], 'a recheck');
});

t.test('a kubelet that retries at once is slowed down, but not once it is mended', async (t) => {
  t.match(await examine(() => [swap], { last: memory(100) }), { elapsed: 3000, report: { gate: { held: true } } });
  t.equal((await examine((ms) => (ms < 1000 ? [swap] : []), { last: memory(100) })).report.gate.held, false);
  t.equal((await examine(() => [], { last: memory(100) })).elapsed, 100);
  t.equal((await examine(() => [swap], { last: memory(10_000) })).elapsed, 100);
});

t.test('a slow node repeats only the checks that hold it, until they change or a minute has passed', async (t) => {
  const slow = (agoMs) => ({ last: memory(10_000, { fullRun: { endedAt: START - agoMs, tookMs: 4000 } }) });
  const repeated = await examine(() => [swap, dns], slow(10_000));
  t.same([repeated.runs, repeated.fullRun], [[['swap']], undefined]);
  t.same((await examine(() => [dns], slow(10_000))).runs, [['swap'], 'all']);
  t.same((await examine(() => [swap, dns], slow(60_000))).runs, ['all']);
});
