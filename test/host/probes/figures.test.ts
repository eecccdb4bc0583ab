import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { cpuFlags } from '../../../src/host/probes/cpu-flags.ts';
import { fileSystemFigures } from '../../../src/host/probes/file-systems.ts';
import { memoryFigures } from '../../../src/host/probes/memory.ts';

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

t.test('the CPU flags are those of /proc/cpuinfo', async (t) => {
  const flags = /^(?:flags|Features)\s*: (.*)/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))[1];
  t.equal(await cpuFlags.run(undefined, signal), flags.trim());
});
