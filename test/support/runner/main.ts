// `npm test [-- FILE...]`. Starting Node, loading the source and warming V8 cost more than most test files do, so the
// tests are compiled once, and the files of each directory of test/ share a process.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statfsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { compile } from './compile.ts';
import { Tally } from './tally.ts';

const PROJECT = join(import.meta.dirname, '../../..');
const SHARED_PROCESS = 'test/support/runner/shared-process.ts';
/** These start first, so that no core idles at the end. */
const LONGEST = ['cases.test.ts', 'cli', 'checks', 'fix', 'host', 'engine'];
/** It needs no binary, so it runs while that is built. */
const BESIDE_THE_BUILD = 'test/cases.test.ts';

const named = process.argv.slice(2).map((file) => relative(PROJECT, resolve(process.env.INIT_CWD ?? '', file)));
process.chdir(PROJECT);
const all = readdirSync('test', { recursive: true })
  .filter((name) => name.endsWith('.test.ts') && !name.startsWith('lab/'))
  .map((name) => `test/${name}`);
const files = named.length > 0 ? named : all.sort();

const groupOf = (file) => file.split('/')[1];
const groups = [...new Set([...LONGEST, ...files.map(groupOf)])]
  .map((name) => ({ name: `test/${name}`, members: files.filter((file) => groupOf(file) === name) }))
  .filter(({ members }) => members.length > 0);

/** A container's is often small, or refuses to run the scripts that tests write. */
function hasUsableShm(): boolean {
  const mount = readFileSync('/proc/self/mounts', 'utf8')
    .match(/^\S+ \/dev\/shm tmpfs rw.*/gm)
    ?.at(-1);
  if (!mount || mount.includes('noexec')) return false;
  const { bavail, bsize } = statfsSync('/dev/shm');
  return bavail * bsize > 4 * 2 ** 30;
}

const limit = pLimit(availableParallelism());
const built = limit(() => execa('npm', ['run', '--silent', 'build'], { stdout: process.stderr, stderr: 'inherit' }));

// Tests write thousands of small trees.
if (!process.env.TMPDIR && hasUsableShm()) process.env.TMPDIR = '/dev/shm';

// Inside the project, where the compiled files find node_modules.
mkdirSync('.tap', { recursive: true });
const outdir = mkdtempSync(resolve('.tap/compiled-'));
process.on('exit', () => rmSync(outdir, { recursive: true }));
await compile([SHARED_PROCESS, ...files], outdir);

const node = ['--enable-source-maps', '--max-semi-space-size=64', join(outdir, SHARED_PROCESS.replace(/ts$/, 'js'))];
const tally = new Tally();
async function run({ name, members }) {
  if (name !== BESIDE_THE_BUILD) await built;
  await tally.run(name, [...node, ...members], 1200);
}
await Promise.all([built, ...groups.map((group) => limit(run, group))]);
tally.close();
