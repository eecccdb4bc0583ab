import t from 'tap';
import { kubeletUnit } from '../../src/gate/kubelet-unit.ts';
import { watch } from '../../src/gate/watch.ts';
import { fakeClock } from './reports.ts';

/** What the watcher does, and at which second. `phaseAt` gives the kubelet's phase by the second. */
async function watched(phaseAt, start, exited = false) {
  const clock = fakeClock();
  const deeds = [];
  const deed = (name) => async () => deeds.push(`${name} ${Math.floor(clock.now() / 1000)}`);
  const state = {
    start: start && { invocation: 'a', at: 0, predictedExits: [], ...start },
    exited,
    putStart(next) {
      state.start = next;
    },
  };
  await watch({
    ...clock,
    state,
    kubelet: async () => ({ phase: phaseAt(clock.now() / 1000), invocation: 'a' }),
    restartKubelet: deed('restart'),
    runGate: deed('report'),
    repeatNotice: deed('notice'),
  });
  return { deeds, start: state.start };
}

const [up, down] = [() => 'up', () => 'down'];
const trying = { action: 'trying', predictedExits: ['swap'] };

for (const [title, deeds, ...situation] of [
  ['a healthy start is left alone', [], up, { action: 'passed' }],
  ['a kubelet that fails unheld is left to systemd', ['notice 0'], down, { action: 'passed' }, true],
  ['a held kubelet is restarted', ['notice 0', 'restart 11'], down, { action: 'held' }],
  ['a try that is due comes sooner', ['notice 0', 'restart 4'], down, { action: 'held', heldUntil: 4000 }],
  ['a predicted exit leads to the hold', ['notice 2', 'restart 2'], (s) => (s < 2 ? 'up' : 'down'), trying, true],
  ['a late exit does not', ['notice 17'], (s) => (s < 17 ? 'up' : 'down'), trying, true],
  ['a start that fails before the gate gets a report', ['report 0', 'notice 0'], down, undefined],
  ['so does one whose dependency fails', ['report 3'], (s) => (s < 3 ? 'queued' : 'stopped'), { action: 'held' }],
  ['so does one that goes past the gate', ['report 0'], up, { action: 'passed', invocation: 'older' }],
  [
    'so does one that waits long, ever more seldom',
    ['report 60', 'report 96', 'report 154'],
    (s) => (s < 200 ? 'queued' : 'up'),
    { action: 'passed' },
  ],
  ['a hurried report is made again', ['report 0'], up, { action: 'passed', hurried: true }],
])
  t.test(title, async (t) => t.same((await watched(...situation)).deeds, deeds));

t.test('a kubelet that stays up proves the prediction wrong', async (t) => {
  t.match(await watched(up, trying), { deeds: ['report 20'], start: { stayedUp: true } });
});

t.test('a hold that did not take is withdrawn', async (t) => {
  t.match(await watched(up, { action: 'held' }), { deeds: ['report 0'], start: { action: 'not-asked' } });
});

t.test("systemd's states are told apart", async (t) => {
  for (const [phase, active, sub, pid, job] of [
    ['stopped', 'inactive', 'dead', 0, ''],
    ['queued', 'inactive', 'dead', 0, '12'],
    ['queued', 'failed', 'failed', 0, '12'],
    ['queued', 'active', 'running', 7, '12'],
    ['queued', 'deactivating', 'stop-sigterm', 7, ''],
    ['queued', 'activating', 'auto-restart-queued', 0, '12'],
    ['preparing', 'activating', 'start-pre', 0, '12'],
    ['up', 'activating', 'start', 7, '12'],
    ['up', 'active', 'running', 7, ''],
    ['down', 'activating', 'auto-restart', 0, ''],
    ['down', 'failed', 'failed', 0, '0'],
  ]) {
    const shown = `MainPID=${pid}\nActiveState=${active}\nSubState=${sub}\nJob=${job}\nInvocationID=ab12\n`;
    t.same(kubeletUnit(shown), { phase, invocation: 'ab12' }, `${active} ${sub} ${job}`);
  }
  t.same(kubeletUnit(''), { phase: 'stopped', invocation: '' }, 'no answer');
});
