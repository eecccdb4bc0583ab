import t from 'tap';
import { BINARY_PATH, installation, unitItems } from '../../src/provision/layout.ts';

const checking = installation().units.filter(({ contents }) =>
  new RegExp(`ExecStart=${BINARY_PATH} gate(?! --watch)`).test(contents),
);

t.test('every unit that checks has the same off switches, SELinux query and sandbox', async (t) => {
  const shared = checking.map(({ contents }) => [
    contents.match(/^Condition.*/gm),
    contents.match(/^(Wants|After)=kubelet-preflight-selinux.service$/gm).length,
    /^CapabilityBoundingSet=[\s\S]*^EnvironmentFile=.*/m.exec(contents)[0],
  ]);
  t.same(shared, [shared[0], shared[0], shared[0]]);
});

t.test('no unit sets or implies NoNewPrivileges=, under which SELinux keeps the agent from its domain', async (t) => {
  for (const { name, contents } of installation().units)
    t.notMatch(contents, /^(NoNewPrivileges|User|DynamicUser)=/m, name);
});

t.test("the drop-in leaves the kubelet's restart settings alone, and does not depend on the gate", async (t) => {
  const keys = installation().dropIns.flatMap(({ contents }) => contents.match(/^\w+(?==)/gm));
  t.same([...new Set(keys)], ['Wants', 'ExecStartPre', 'ExecStopPost']);
});

t.test('another path for the binary reaches every unit', async (t) => {
  const commands = JSON.stringify(unitItems(installation('/opt/bin/x'))).match(/ExecStart=\S+ gate/g);
  t.same(commands, Array(4).fill('ExecStart=/opt/bin/x gate'));
});
