import t from 'tap';
import { askProgram, runProgram } from '../../src/host/run-program.ts';
import { beBusy } from '../support/busy.ts';

const { signal } = new AbortController();
const shellOf =
  (run) =>
  (script, limits = {}) =>
    run({ program: 'sh', args: ['-c', script], timeoutMs: 60_000, ...limits }, signal);

process.env.LEAK = 'yes';
for (const run of [runProgram, askProgram]) {
  await t.test(run.name, async (t) => {
    const shell = shellOf(run);
    t.same(await shell('echo "out$LEAK"; echo err >&2; exit 3'), { exitCode: 3, stdout: 'out\n', stderr: 'err\n' });
    t.match(await shell('trap "" TERM; sleep 600', { timeoutMs: 200 }), { trouble: 'did not end within 0.2 s' });
    t.match(await shell('yes'), { trouble: /printed more than/ });
    t.match(await shell('kill -SEGV $$'), { trouble: 'was killed by SIGSEGV' });
    t.match(
      await shell('sleep 600 & echo done'),
      { exitCode: 0, stdout: 'done\n' },
      'a child in the background is not waited for',
    );
    t.match(await run({ program: '/nonexistent', args: [] }, signal), { trouble: 'could not be started (ENOENT)' });
    t.match(await run({ program: '/dev/null/x', args: [] }, signal), { trouble: 'could not be started (ENOTDIR)' });
    t.match(await run({ program: 'true', args: [] }, AbortSignal.abort()), { trouble: /was not started/ });
  });
}

setTimeout(() => setImmediate(beBusy, 3500), 200);
t.match(
  await shellOf(askProgram)('sleep 1; echo late', { timeoutMs: 3000 }),
  { exitCode: 0, stdout: 'late\n' },
  'time in which the agent was busy does not count',
);
