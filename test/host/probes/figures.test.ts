import { readdirSync, readFileSync, statSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { fileSystemFigures, refusesWrites } from '../../../src/host/probes/file-systems.ts';
import { memoryFigures } from '../../../src/host/probes/memory.ts';
import { scratchFolder } from '../../support/tree.ts';

const { signal } = new AbortController();

t.test('the size of a file system is what df says', async (t) => {
  const [device, kibibytes] = (await execa('df', ['-Pk', '/'])).stdout.split('\n')[1].split(/ +/);
  const [{ bytes }] = await fileSystemFigures.run([{ point: '/', device }], signal);
  t.equal(Math.ceil(bytes.total / 1024), Number(kibibytes));
});

t.test('the total memory is what /proc/meminfo says', async (t) => {
  const kibibytes = /^MemTotal: *(\d+)/.exec(readFileSync('/proc/meminfo', 'utf8'))[1];
  t.equal((await memoryFigures.run(undefined, signal)).total, kibibytes * 1024);
});

t.test('the trial write leaves no trace', async (t) => {
  const folder = scratchFolder();
  const before = statSync(folder).mtimeMs;
  t.equal(await refusesWrites.run(folder, signal), false);
  t.same([readdirSync(folder), statSync(folder).mtimeMs], [[], before]);
});
