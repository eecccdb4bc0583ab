// The one rule of imports: a directory may import itself and those that stand before it.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import t from 'tap';

const FACTS =
  'syntax system systemd shell programs launch installer okd kubelet runtime dns cluster control-plane plan node trial';
const LAYERS = [
  'src/model',
  'src',
  'src/config',
  'src/report',
  'src/diagnose',
  'src/fleet',
  'src/provision',
  'src/host',
  'src/facts',
  ...FACTS.split(' ').map((name) => `src/facts/${name}`),
  'src/fix',
  'src/faults',
  'checks',
  'src/engine',
  'src/gate',
  'src/cli',
];

const root = new URL('../', import.meta.url);
const sources = ['src', 'checks']
  .flatMap((top) => readdirSync(new URL(top, root), { recursive: true }).map((name) => `${top}/${name}`))
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path, text: readFileSync(new URL(path, root), 'utf8') }));
const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => ({
    from: path,
    to: name.startsWith('.') ? posix.join(posix.dirname(path), name) : name,
  })),
);
const shown = (found) => found.map(({ from, to }) => `${from} -> ${to}`);

/** `src` and `src/facts` stand only for the files that lie directly in them. */
const rankOf = (path) =>
  LAYERS.findIndex((layer) =>
    layer === 'src' || layer === 'src/facts' ? posix.dirname(path) === layer : path.startsWith(`${layer}/`),
  );

t.same(
  sources.map(({ path }) => path).filter((path) => rankOf(path) < 0),
  [],
  'every file lies in a layer',
);
t.same(shown(imports.filter(({ from, to }) => rankOf(to) > rankOf(from))), [], 'imports lead only downwards');

const JUDGING = /^(?:checks|src\/(?:facts|faults|fix))\//;
const IO = /^(?:node:(?:fs|child_process|dns|os)|execa|systeminformation)(?:\/|$)/;
t.same(
  shown(imports.filter(({ from, to }) => JUDGING.test(from) && IO.test(to))),
  [],
  'only src/host touches the host',
);

const WORDING = /^src\/model\/(?:problem|fix|finding|causes\/)/;
const mayWord = /^src\/facts\/(?:installer\/|check\.ts)/;
t.same(
  shown(imports.filter(({ from, to }) => from.startsWith('src/facts/') && !mayWord.test(from) && WORDING.test(to))),
  [],
  'facts hold no problem, fix or severity',
);
