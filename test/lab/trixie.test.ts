// The tests that depend most on systemd and containerd, once more on the second platform.
import t from 'tap';
import { containerChanges } from './differential/changes.ts';
import { testShare } from './differential/share.ts';
import { bootContainer } from './harness/index.ts';

process.env.PREFLIGHT_LAB_PLATFORM = 'trixie';

await import('./gate/witnesses.test.ts');
await import('./gate/hold.test.ts');
await import('./gate/no-risk.test.ts');

t.test('the guest has systemd 257 and containerd 2', async (t) => {
  const guest = await bootContainer(t);
  t.match(await guest.run('systemctl show --value --property=Version'), /^257\b/);
  t.match(await guest.run('ctr version'), /Server:\s+Version:\s+v?2\./);
});

// Alone, so that it takes no processor time from the gate's tests, which have deadlines.
t.test('the agent predicts what changes to the units and the runtime do', { buffered: false }, (t) => {
  const changes = containerChanges.filter(({ area }) => area === 'units' || area === 'runtime');
  return testShare(t, changes, 6);
});
