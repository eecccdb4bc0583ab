// A whole report's commands, carried out on the tree that it is about.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { builtInChecks } from '../../checks/index.ts';
import { applyCommands, isProvable } from '../support/apply-fix.ts';
import { allCases, combinedCase, loadCase, writtenCase } from '../support/cases.ts';
import { goldenPath } from '../support/golden.ts';
import { reportOnTree } from '../support/inspect.ts';
import { writeCase } from '../support/tree.ts';

async function look(tree) {
  const { checks } = await reportOnTree(builtInChecks, tree);
  const problems = checks
    .flatMap(({ id, findings }) =>
      findings.map((one) => ({ ...one, id, title: `${one.status}[${id}]: ${one.summary}` })),
    )
    .filter(({ status }) => status === 'fail' || status === 'warn');
  return { checks, problems, commands: problems.flatMap(({ commands = [] }) => commands) };
}

const titles = (problems) => problems.map(({ title }) => title);
const without = (problems, known) => problems.filter(({ cause }) => !known.some((one) => one.cause === cause));
const mendable = new Map();

const hasCommands = (name) => /^ +commands:/m.test(readFileSync(goldenPath(name), 'utf8'));

for (const name of allCases().filter((one) => hasCommands(one) && loadCase(one).expect.verdict !== 'pass')) {
  const tree = await writeCase(name);
  const { problems, commands } = await look(tree);
  const mended = problems.filter((one) => isProvable(one.commands));
  if (mended.length === 0) continue;
  applyCommands(tree.root, commands);
  const mayStay = titles(problems.filter((one) => !mended.includes(one)));
  // Only a running kubelet asks for the certificate that replaces a broken one.
  const after = (await look(tree)).problems.filter(({ cause }) => cause !== 'client-certificate-pending');
  const left = titles(after).filter((title) => !mayStay.includes(title));
  t.same(left, [], `${name}: the fault is gone, with no new one in its place`, { commands });
  mendable.set(tree.base, [...(mendable.get(tree.base) ?? []), name]);
}
t.ok([...mendable.values()].flat().length >= 70, 'the fixes of many cases were tried');

t.test('two or three faults at once', async (t) => {
  const names = [...mendable.values()].filter((some) => some.length >= 3);
  const picks = fc.oneof(
    ...names.map((some) => ({
      weight: some.length,
      arbitrary: fc.shuffledSubarray(some, { minLength: 2, maxLength: 3 }),
    })),
  );
  const rounds = Number(process.env.FIX_ROUNDS ?? 60);
  let tried = 0;
  for (const picked of fc.sample(picks, { seed: 12, numRuns: rounds })) {
    const spec = combinedCase(picked);
    if (!spec) continue;
    const tree = await writeCase(spec);
    const before = await look(tree);
    applyCommands(tree.root, before.commands);
    const after = await look(tree);
    let made = without(after.problems, before.problems).filter(({ status }) => status === 'fail');
    // A fault that another one hid is no new one: each of the cases shows it alone.
    for (const name of made.length > 0 ? picked : []) {
      made = without(made, (await look(await writeCase({ ...writtenCase(name), assume: spec.assume }))).problems);
    }
    t.same(titles(made), [], picked.join(' + '), { commands: before.commands });
    t.same(before.commands, [...new Set(before.commands)], 'no command stands twice');
    const late = before.commands.slice(before.commands.findIndex((one) => one.startsWith('systemctl restart')) >>> 0);
    t.same(
      late.filter((one) => !/^systemctl (?:re)?start/.test(one)),
      [],
      'restarts come last',
    );
    tried += 1;
  }
  t.ok(tried > rounds / 2, `${tried} of ${rounds} sets of faults fit on one host`);
});
