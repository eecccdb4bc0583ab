import t from 'tap';
import { BINARY_PATH, installation, unitItems } from '../../src/provision/layout.ts';

t.test('every unit that runs the agent has the same limits, off switches and hardening', async (t) => {
  const shared = installation()
    .units.filter(({ contents }) => contents.includes(BINARY_PATH))
    .map(({ contents }) => [
      contents.match(/^Condition.*/gm),
      /^TimeoutStartSec=[\s\S]*^UnsetEnvironment.*/m.exec(contents)[0],
    ]);
  t.same(shared, [shared[0], shared[0], shared[0]]);
});

t.test("the drop-in leaves the kubelet's restart settings alone, and does not depend on the gate", async (t) => {
  const keys = installation().dropIns.flatMap(({ contents }) => contents.match(/^\w+(?==)/gm));
  t.same([...new Set(keys)], ['Wants', 'After', 'ExecStartPre']);
});

t.test('another path for the binary reaches every unit', async (t) => {
  const commands = JSON.stringify(unitItems(installation('/opt/bin/x'))).match(/ExecStart=\S+ gate/g);
  t.same(commands, Array(3).fill('ExecStart=/opt/bin/x gate'));
});
