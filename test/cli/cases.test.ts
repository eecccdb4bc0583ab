// A spread of the modelled hosts through the built binary: directly, and some again through the snapshot command.
import t from 'tap';
import { agent } from '../support/agent.ts';
import { allCases } from '../support/cases.ts';
import { shortfalls, statuses } from '../support/expectation.ts';
import { scratchFolder, writeCase } from '../support/tree.ts';

const HOW_MANY = 20;
/** The command takes ten times as long as a check, and test/cases.test.ts has many more snapshots. */
const SNAPSHOT_EVERY = 4;
const names = allCases();

for (let index = 0; index < HOW_MANY; index += 1) {
  const name = names[Math.floor((index * names.length) / HOW_MANY)];
  t.test(name, async (t) => {
    const { args, expect } = await writeCase(name);
    const { exitCode, stdout } = await agent(['check', '--format', 'json', ...args]);
    const { checks } = JSON.parse(stdout);
    t.equal(exitCode, Number(expect.verdict === 'fail'), 'exit status');
    t.same(shortfalls(expect, checks), [], `verdict ${expect.verdict}`);
    if (index % SNAPSHOT_EVERY > 0) return;

    const snapshot = `${scratchFolder()}/snapshot.json`;
    await agent(['snapshot', '--output', snapshot, ...args]);
    const replayed = JSON.parse((await agent(['check', '--format', 'json', '--snapshot', snapshot])).stdout);
    t.same(statuses(replayed.checks), statuses(checks), 'the same through a snapshot');
  });
}
