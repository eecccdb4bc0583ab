import t from 'tap';
import kubeletHealth from '../../checks/kubelet-health.ts';
import { config, judging, live, runningFor } from '../support/system.ts';

const judged = judging(kubeletHealth);
const CRASHING = { ActiveState: 'activating', Result: 'exit-code', ExecMainStatus: 1, NRestarts: 7 };
const REFUSED = { trouble: 'cannot be reached (ECONNREFUSED)' };
const state = (unit, answer) =>
  live({ 'kubelet.service': unit }, { healthz: () => answer, 'last-error': () => 'unknown flag: --x' });

const outcomes = {
  'a healthy kubelet': [runningFor(600), { status: 200, failing: [] }, { status: 'pass' }],
  'a stopped kubelet': [{}, REFUSED, { status: 'skip' }],
  'a kubelet that has just started': [runningFor(1), REFUSED, { status: 'skip' }],
  'a command before the kubelet that failed': [{ ...CRASHING, ExecMainStatus: 0 }, REFUSED, { status: 'skip' }],
  'a crash loop': [CRASHING, REFUSED, { status: 'warn', observed: 'unknown flag: --x', message: /7 times/ }],
  'a crash loop, caught running': [runningFor(1, { NRestarts: 7 }), REFUSED, { status: 'warn', transient: true }],
  'a kubelet that systemd gave up on': [{ ...CRASHING, ActiveState: 'failed' }, REFUSED, { summary: /stays down/ }],
  'a silent endpoint': [runningFor(600), REFUSED, { status: 'warn', message: /ECONNREFUSED/ }],
  "another program's answer": [runningFor(600), { status: 500, failing: [] }, { status: 'warn' }],
  'a stuck sync loop': [
    runningFor(600),
    { status: 500, failing: ['syncloop'] },
    { status: 'fail', neverHolds: String },
  ],
};
for (const [name, [unit, answer, finding]] of Object.entries(outcomes)) {
  t.test(`judges ${name}`, async (t) => t.match((await judged({}, state(unit, answer))).findings, [finding]));
}

t.test('a hold by the gate is no crash loop', async (t) => {
  t.equal((await judged({ '/run/kubelet-preflight/held': '' }, state(CRASHING))).status, 'skip');
});

t.test('asks no address that is not of this host', async (t) => {
  const files = { ...config('healthzBindAddress: 192.0.2.99'), '/proc/net/fib_trie': 'Local:\n' };
  t.match(await judged(files, state(runningFor(600), REFUSED)), { status: 'pass', summary: /no health endpoint/ });
});

t.test('is skipped in a tree', async (t) => t.equal((await judged({})).status, 'skip'));

t.test('a first exit is no crash loop', async (t) => {
  const [finding] = (await judged({}, state({ ...CRASHING, NRestarts: 0 }))).findings;
  t.match(finding, { summary: /^the kubelet has exited$/, message: /about to start it again/ });
});
