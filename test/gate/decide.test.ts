import t from 'tap';
import { warn } from '../../src/engine/plugins/findings.ts';
import { decideGate } from '../../src/gate/decide.ts';
import { pass, unknown } from '../../src/model/finding.ts';
import { checkResult } from '../../src/model/report.ts';
import { failing, reportOf } from './reports.ts';

const plugin = { ...failing('a', 'kubelet'), plugin: true };

for (const [title, holdsAt, check, host, optedIn = []] of [
  ['a failure of the kubelet', 'next-start', failing('a', 'kubelet')],
  ['a failure of the kubelet, with pods running', 'next-boot', failing('a', 'kubelet'), { podsRunning: true }],
  ['a failure of the pods on an empty node', 'next-start', failing('a', 'pods'), { podsRunning: false }],
  ['a failure of the pods on a serving node', 'next-boot', failing('a', 'pods'), { podsRunning: true }],
  ['a failure of the pods on a node that could not be seen', 'next-boot', failing('a', 'pods'), { layout: 'unknown' }],
  ['a failure of the cluster', false, failing('a', 'cluster')],
  ['a failure that the kubelet itself cures', false, failing('a', 'pods', { neverHolds: 'it frees space' })],
  ['a failure behind an unfollowed wrapper', false, failing('a', 'kubelet'), { wrapperUnfollowed: true }],
  ['a failure under another unit name', false, failing('a', 'kubelet'), { unguardedUnit: 'kube-node.service' }],
  ['a failure on a k3s node', false, failing('a', 'kubelet'), { stage: 'unmodelled' }],
  ['a warning', false, checkResult('a', [warn({ summary: 's', message: 'm', fix: 'f', effect: 'kubelet' })])],
  ['an unknown', false, checkResult('a', [unknown('no permission')])],
  ['a failure of the pods that was only seen', false, failing('a', 'pods', { basis: 'seen' })],
  ['a plugin', false, plugin, {}, ['b']],
  ['a plugin that is opted in', 'next-start', plugin, {}, ['a']],
]) {
  t.test(`${title} ${holdsAt ? `would hold at the ${holdsAt}` : 'would not hold'}`, async (t) => {
    t.strictSame(
      decideGate(reportOf([check], host), optedIn),
      holdsAt ? { wouldHold: true, holdingChecks: ['a'], holdsAt } : { wouldHold: false, holdingChecks: [] },
    );
  });
}

t.test('a fault that the running runtime has yet to read would hold at the next boot', async (t) => {
  const report = reportOf([failing('a', 'pods'), checkResult('trial-pod', [pass('it ran')])]);
  t.equal(decideGate(report, []).holdsAt, 'next-boot');
});

t.test('a warning that the next boot turns into a failure would hold then, unless it is let off', async (t) => {
  const report = reportOf([
    checkResult('swap', [warn({ cause: 'swap-on-at-boot', summary: 's', message: 'm', fix: 'f' })]),
  ]);
  t.same(decideGate(report, []), { wouldHold: true, holdingChecks: ['swap'], holdsAt: 'next-boot' });
  t.notOk(decideGate(report, [], ['swap']).wouldHold);
});
