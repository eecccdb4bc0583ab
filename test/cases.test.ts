// Every modelled host, through the built binary: directly, and again through a snapshot.
import { availableParallelism } from 'node:os';
import t from 'tap';
import { agent } from './support/agent.ts';
import { allCases } from './support/cases.ts';
import { scratchFolder, writeCase } from './support/tree.ts';

t.jobs = availableParallelism();

for (const name of allCases()) {
  t.test(name, async (t) => {
    const { args, expect } = await writeCase(name);
    const { exitCode, stdout } = await agent(['check', '--format', 'json', ...args]);
    const { checks } = JSON.parse(stdout);
    t.equal(exitCode, Number(expect.verdict === 'fail'), 'exit status');
    t.same(shortfalls(expect, checks), [], `verdict ${expect.verdict}`);

    const snapshot = `${scratchFolder()}/snapshot.json`;
    await agent(['snapshot', '--output', snapshot, ...args]);
    const replayed = JSON.parse((await agent(['check', '--format', 'json', '--snapshot', snapshot])).stdout);
    t.same(statuses(replayed.checks), statuses(checks), 'the same through a snapshot');
  });
}

function statuses(checks) {
  return Object.fromEntries(checks.map(({ id, status }) => [id, status]));
}

function shortfalls({ verdict, check, quiet, names = [] }, checks) {
  const having = (status) => checks.filter((one) => one.status === status);
  const said = (status) => having(status).map(({ id, summary }) => `${status} ${id}: ${summary}`);
  const findings = checks.flatMap((one) => one.findings);
  const faults = [
    ...findings.filter(({ summary }) => summary.includes('the check itself went wrong')).map(({ summary }) => summary),
    ...findings
      .filter(({ status, fix }) => ['fail', 'warn'].includes(status) && !fix)
      .map(({ summary }) => `no fix: ${summary}`),
    ...(having('fail').length > (verdict === 'fail' ? 2 : 0) ? said('fail') : []),
    ...(quiet ? said('warn') : []),
  ];
  if (verdict === 'pass') {
    const passed = check ? ['pass', 'skip'].includes(statuses(checks)[check]) : having('pass').length > 0;
    return passed ? faults : [...faults, `${check ?? 'no check'} passed`];
  }
  const namesAll = (one) => {
    const text = JSON.stringify(one).toLowerCase();
    return names.every((name) =>
      [name].flat().some((any) => text.includes(JSON.stringify(String(any)).slice(1, -1).toLowerCase())),
    );
  };
  const found = having(verdict).some((one) => (!check || one.id === check) && namesAll(one));
  return found ? faults : [...faults, `no ${verdict} of ${check ?? 'any check'} names ${names}`, ...said(verdict)];
}
