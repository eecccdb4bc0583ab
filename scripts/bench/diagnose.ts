// Times `diagnose` on a large log, and takes its peak memory. Usage: diagnose.ts [MEGABYTES], after `npm run build`.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT } from '../bundle.ts';
import { BINARY } from './measure.ts';

const JOURNALS = `${PROJECT}test/fixtures/logs/captured`;
const LAST_FAULT = `${PROJECT}test/fixtures/logs/composed/swap-on-a.log`;
const bytes = Number(process.argv[2] ?? 1000) * 1e6;

const folder = mkdtempSync(join(tmpdir(), 'diagnose-'));
try {
  // Journals of failing nodes are the costly input: nearly every line matches a phrase, and is decoded.
  const names = readdirSync(JOURNALS).filter((name) => name.endsWith('.log'));
  const block = Buffer.concat(names.map((name) => readFileSync(join(JOURNALS, name))));
  const log = join(folder, 'journal.log');
  for (let size = 0; size < bytes; size += block.length) appendFileSync(log, block);
  appendFileSync(log, readFileSync(LAST_FAULT));

  const command = ['-f', '%e %U %S %M', BINARY, 'diagnose', log];
  const { stdout, stderr } = spawnSync('/usr/bin/time', command, { env: {}, encoding: 'utf8' });
  if (!stdout.includes('fail[swap]')) throw new Error(`the fault on the last lines was not found: ${stdout}${stderr}`);
  const [wall, user = 0, system = 0, kibibytes = 0] = (stderr.trim().split('\n').at(-1) ?? '').split(' ').map(Number);
  const size = `${(statSync(log).size / 1e6).toFixed(0)} MB, ${/read (\d+ lines)/.exec(stdout)?.[1]}`;
  const memory = ((kibibytes * 1024) / 1e6).toFixed(0);
  console.log(`${size}: ${wall} s wall, ${(user + system).toFixed(1)} s CPU, ${memory} MB peak memory`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
