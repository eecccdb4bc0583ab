import t from 'tap';
import { decideGate } from '../../src/gate/decide.ts';
import { unknown, warn } from '../../src/model/finding.ts';
import { checkResult } from '../../src/model/report.ts';
import { failing, gated, reportOf } from './reports.ts';

const plugin = { ...failing('a', 'kubelet'), plugin: true };

for (const [title, holds, check, host, optedIn = []] of [
  ['a failure of the kubelet', true, failing('a', 'kubelet')],
  ['a failure of the kubelet, with pods running', true, failing('a', 'kubelet'), { podsRunning: true }],
  ['a failure of the pods on an empty node', true, failing('a', 'pods'), { podsRunning: false }],
  ['a failure of the pods on a serving node', false, failing('a', 'pods'), { podsRunning: true }],
  ['a failure of the pods on a node that could not be seen', false, failing('a', 'pods'), { layout: 'unknown' }],
  ['a failure of the cluster', false, failing('a', 'cluster')],
  ['a failure that the kubelet itself cures', false, failing('a', 'pods', { neverHolds: 'it frees space' })],
  ['a failure behind an unfollowed wrapper', false, failing('a', 'kubelet'), { wrapperUnfollowed: true }],
  ['a warning', false, checkResult('a', [warn({ summary: 's', message: 'm', fix: 'f', effect: 'kubelet' })])],
  ['an unknown', false, checkResult('a', [unknown('no permission')])],
  ['a plugin', false, plugin, {}, ['b']],
  ['a plugin that is opted in', true, plugin, {}, ['a']],
]) {
  t.test(`${title} ${holds ? 'holds' : 'does not hold'}`, async (t) => {
    t.strictSame(decideGate(reportOf([check], host), optedIn), { wouldHold: holds, holdingChecks: holds ? ['a'] : [] });
  });
}

t.test('only a start in enforce mode holds; a recheck goes on reporting a hold', async (t) => {
  const held = (...how) => gated([failing('a', 'kubelet')], ...how).gate.held;
  t.same([held('enforce', 'start'), held('enforce', 'recheck', true)], [true, true]);
  t.same([held('report', 'start'), held('enforce', 'recheck'), held('enforce', 'early', true)], [false, false, false]);
});
