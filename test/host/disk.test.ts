import { chmodSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import fc from 'fast-check';
import t from 'tap';
import { diskFiles } from '../../src/host/disk.ts';
import { expandGlob, matchesGlob } from '../../src/host/glob.ts';
import { treeHost } from '../../src/host/open.ts';
import { distrust } from '../../src/host/trust.ts';
import { scratchFolder, writeCase } from '../support/tree.ts';

const { signal } = new AbortController();
const { root } = await writeCase({
  files: {
    '/etc/passwd': 'inside\n',
    '/etc/absolute': { link: '/etc/passwd' },
    '/etc/climbing': { link: '../../../../../../etc/passwd' },
    '/etc/gone': { link: '/opt/nothing' },
    '/etc/d/a.conf': '',
    '/etc/d/.b.conf': '',
    '/etc/short': { link: 'd' },
    '/etc/d/up': { link: '..' },
  },
});
const host = treeHost(root, signal);

t.equal(host.read('/etc/absolute').text, 'inside\n', 'an absolute link stays in the tree');
t.equal(host.read('/etc/climbing').text, 'inside\n', 'so does one that climbs');
t.equal(host.read('/etc/gone').problem, 'is a link to /opt/nothing, which does not exist');
t.equal(host.read('/etc/gone/x').problem, 'lies under /etc/gone, a link to /opt/nothing, which does not exist');
t.equal(host.read('/etc/short/x').problem, 'does not exist');
t.equal(host.read('/etc/d').problem, 'is a folder');
t.throws(() => host.stat('/run/x'), { message: '/run/x is unknown, as this tree does not hold /run' });
t.same(expandGlob(host, '/etc/*/*.conf'), ['/etc/d/a.conf', '/etc/short/a.conf']);
t.same(expandGlob(host, '/etc/d/*.conf', { dotFiles: true }), ['/etc/d/.b.conf', '/etc/d/a.conf']);

t.test('resolves generated paths as the kernel does', async (t) => {
  const names = fc.array(fc.constantFrom('d', 'short', 'up', '.', 'a.conf', 'passwd', 'x'), { maxLength: 5 });
  const paths = fc
    .sample(names, { seed: 2, numRuns: 300 })
    .map((parts) => `${root}/etc/${parts.join('/')}`)
    .filter((path) => !/(?:conf|passwd)\/\./.test(path));
  const real = (path) => {
    try {
      return realpathSync.native(path);
    } catch {
      return undefined;
    }
  };
  const files = diskFiles('');
  const ours = paths
    .map((path) => files.stat(path))
    .map(({ type, realPath }) => (type === 'missing' ? undefined : realPath));
  t.same(ours, paths.map(real));
});

t.test('matches generated patterns as the shell does', async (t) => {
  const text = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 4 });
  const pairs = fc.sample(fc.tuple(text('a', 'b', '*', '?', '[ab]', '[!a]', '[a-c]'), text('a', 'b', 'c')), {
    seed: 4,
    numRuns: 400,
  });
  const { stdout } = await execa('sh', [
    '-c',
    pairs.map(([pattern, name]) => `case ${name} in ${pattern}) echo true;; *) echo false;; esac`).join('\n'),
  ]);
  t.same(
    pairs.map(([pattern, name]) => String(matchesGlob(pattern, name))),
    stdout.split('\n'),
  );
});

t.equal(
  diskFiles('').read('/proc/version').text,
  readFileSync('/proc/version', 'utf8'),
  'reads a file that claims to be empty',
);

t.test('trusts a file only if others can change nothing on the way to it', async (t) => {
  const [folder, open] = [scratchFolder(), scratchFolder()];
  for (const one of [folder, open]) writeFileSync(`${one}/file`, '', { mode: 0o644 });
  symlinkSync(`${open}/file`, `${folder}/link`);
  t.equal(distrust(`${folder}/link`), undefined);
  chmodSync(open, 0o777);
  t.match(distrust(`${folder}/link`), `${open} can be written by others`);
  chmodSync(open, 0o1777);
  t.equal(distrust(`${folder}/link`), undefined, 'a sticky folder is fine');
  chmodSync(`${folder}/file`, 0o664);
  t.match(distrust(`${folder}/file`), 'can be written by others');
});

t.test('a table comes in pieces of whole lines, with nothing lost', async (t) => {
  const folder = scratchFolder();
  const lengths = fc.array(fc.constantFrom(0, 1, 149, 65_535, 65_536, 140_000), { maxLength: 6 });
  for (const lines of fc.sample(lengths, { seed: 6, numRuns: 40 })) {
    const text = lines.map((length) => 'x'.repeat(length)).join('\n');
    writeFileSync(`${folder}/table`, text);
    const pieces = [...diskFiles(folder).pieces('/table')];
    t.ok(pieces.join('') === text && pieces.slice(0, -1).every((piece) => piece.endsWith('\n')), `lines of ${lines}`);
  }
});
