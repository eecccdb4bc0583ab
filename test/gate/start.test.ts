import fc from 'fast-check';
import t from 'tap';
import { decideStart, NEXT_TRY_MS } from '../../src/gate/start.ts';
import { ENFORCE, failing, reportOf } from './reports.ts';

const swap = failing('swap', 'kubelet');
const runc = (basis, more) => failing('binaries', 'pods', { basis, ...more });
const refused = (more) => failing('trial-pod', 'pods', { basis: 'seen', ...more });
const plugin = { ...failing('site', 'kubelet'), plugin: true };

const decide = (checks, { host, settings, ...circumstances } = {}) =>
  decideStart(
    reportOf(checks, host),
    { ...ENFORCE, ...settings },
    { invocation: 'a', now: 0, exited: false, ...circumstances },
  );

const optedIn = { settings: { pluginsMayHold: ['site'], trialMayHold: true } };
for (const [title, action, checks, how] of [
  ['a predicted exit', 'trying', [swap]],
  ['a predicted exit, after an exit that the gate did not foresee', 'trying', [swap], { exited: true }],
  ['a predicted failure of the pods', 'unconfirmed', [runc('predicted')]],
  ['one that the runtime confirms', 'held', [runc('both')]],
  ['one that it confirms by a failed pull', 'passed', [runc('both', { neverHolds: 'a pull' })]],
  ['a confirmed one in report mode', 'passed', [runc('both')], { settings: { mode: 'report' } }],
  ['a confirmed one beside a pod', 'pods-running', [runc('both')], { host: { podsRunning: true } }],
  ['a confirmed one where pods cannot be seen', 'pods-running', [runc('both')], { host: { podsRunning: undefined } }],
  ['a refusal that nothing predicted', 'passed', [refused()]],
  ['the same, opted in', 'held', [refused()], optedIn],
  ['a failed pull, opted in', 'passed', [refused({ neverHolds: 'a pull' })], optedIn],
  ['a plugin', 'passed', [plugin]],
  ['a plugin that is opted in', 'held', [plugin], optedIn],
  ['the same beside a pod', 'pods-running', [plugin], { ...optedIn, host: { podsRunning: true } }],
])
  t.test(`${title}: ${action}`, async (t) => t.equal(decide(checks, how).action, action));

t.test('a kubelet is held once it has failed as predicted, until its next try', async (t) => {
  const previous = decide([swap]);
  const held = decide([swap], { previous, exited: true, now: 1000 });
  t.match(held, { action: 'held', heldUntil: NEXT_TRY_MS });
  t.equal(decide([swap], { previous: held, exited: true, now: NEXT_TRY_MS - 1 }).action, 'held');
  t.equal(decide([swap], { previous: held, exited: true, now: NEXT_TRY_MS }).action, 'trying');
  t.equal(decide([swap], { previous, now: 1000 }).action, 'trying', 'not if it was only restarted');
  t.equal(decide([failing('ports', 'kubelet')], { previous, exited: true }).action, 'trying', 'nor for a new fault');
  t.equal(decide([swap], { previous, exited: true, host: { podsRunning: true } }).action, 'pods-running');
});

t.test('whatever is predicted and not confirmed, no start is held long after the last that was not', async (t) => {
  const step = fc.record({
    pause: fc.nat(20_000),
    exited: fc.boolean(),
    checks: fc.subarray([swap, failing('ports', 'kubelet'), runc('predicted'), refused(), plugin]),
  });
  const neverLong = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    let [now, lastLet, previous] = [0, Number.NEGATIVE_INFINITY, undefined];
    return steps.every(({ pause, exited, checks }) => {
      now += pause;
      previous = decide(checks, { now, exited, previous });
      if (previous.action !== 'held') lastLet = now;
      return now - lastLet < NEXT_TRY_MS;
    });
  });
  t.doesNotThrow(() => fc.assert(neverLong, { seed: 1 }));
});
