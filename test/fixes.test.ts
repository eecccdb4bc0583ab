// The commands of each fix, carried out on the case's tree: the fault must be gone, and no new one may appear.
import t from 'tap';
import { builtInChecks } from '../checks/index.ts';
import { applyCommands, isProvable } from './support/apply-fix.ts';
import { allCases, loadCase } from './support/cases.ts';
import { reportOnTree } from './support/inspect.ts';
import { writeCase } from './support/tree.ts';

async function problemsOf(tree) {
  return (await reportOnTree(builtInChecks, tree)).checks
    .flatMap(({ id, findings }) =>
      findings.map((one) => ({ ...one, id, title: `${one.status}[${id}]: ${one.summary}` })),
    )
    .filter(({ status }) => status === 'fail' || status === 'warn');
}

let proven = 0;
for (const name of allCases().filter((one) => loadCase(one).expect.verdict !== 'pass')) {
  const tree = await writeCase(name);
  const before = await problemsOf(tree);
  const mendable = before.filter(({ commands }) => isProvable(commands));
  if (mendable.length === 0) continue;
  await t.test(name, async (t) => {
    // Two findings with one cause may give the same commands, which an operator runs once.
    const commands = [...new Map(mendable.map((one) => [one.commands.join('\n'), one.commands])).values()].flat();
    applyCommands(tree.root, commands);
    const mayStay = before.filter((one) => !mendable.includes(one)).map(({ title }) => title);
    const left = (await problemsOf(tree)).filter(({ title }) => !mayStay.includes(title));
    t.same(
      left.map(({ title }) => title),
      [],
      commands.join('; '),
    );
    proven += 1;
  });
}

t.ok(proven >= 60, `the fixes of ${proven} cases were tried`);
