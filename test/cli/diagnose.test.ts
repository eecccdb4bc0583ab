import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { agent } from '../support/agent.ts';
import { archive, composed, LOGS } from '../support/logs.ts';
import { scratchFolder } from '../support/tree.ts';

t.test('a failing log gives the cause, its line, the fix and exit status 1', async (t) => {
  const stdout = /^fail\[swap\]: swap is on.*swap-on-a.log:8: .*fix: +Run swapoff/s;
  t.match(await agent(['diagnose', `${LOGS}composed/swap-on-a.log`]), { exitCode: 1, stdout });
});

t.test('a waiting bootstrap passes, and says what to do next', async (t) => {
  const input = gzipSync(
    await archive({ 'b/bootstrap/journals/bootkube.log': composed('incident-bootstrap-waiting-for-masters') }),
  );
  t.match(await agent(['diagnose', '-'], { input }), { exitCode: 0, stdout: /waiting for masters.*Boot the masters/s });
});

t.test('several logs are read as those of one host', async (t) => {
  const { stdout } = await agent(['diagnose', `${LOGS}composed/swap-on-a.log`, '-'], { input: 'hello\nthere\n' });
  t.match(stdout, /^fail\[swap\].*read 24 lines.*swap-on-a.log, standard input: /s);
});

t.test('a log long enough for its garbage to be collected is read to its end, and V8 has no complaint', async (t) => {
  const input = `${'filler '.repeat(150)}\n`.repeat(20_000) + composed('swap-on-a');
  const { exitCode, stdout, stderr } = await agent(['diagnose', '-'], { input });
  t.match(stdout, /^fail\[swap\].*stdin:20008: /s);
  t.same([exitCode, stderr], [1, '']);
});

t.test('a pipe that is not read is pointed out', async (t) => {
  t.match((await agent(['diagnose'], { input: '' })).stderr, 'To read standard input, add -');
});

t.test('takes the output options of check', async (t) => {
  const output = join(scratchFolder(), 'report.json');
  t.equal((await agent(['diagnose', '-', '--format', 'json', '--output', output], { input: 'hello\n' })).exitCode, 0);
  t.equal(JSON.parse(readFileSync(output, 'utf8')).verdict, 'unknown');
  t.equal((await agent(['diagnose', '-', '--strict'], { input: 'hello\n' })).exitCode, 1);
});

t.test('input that cannot be read gives exit status 2', async (t) => {
  t.match(await agent(['diagnose', join(scratchFolder(), 'none.log')]), {
    exitCode: 2,
    stderr: /cannot read .*none.log/,
  });
});
