import { readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { builtInChecks } from '../../checks/index.ts';
import { CAUSES } from '../../src/model/causes/index.ts';

const root = new URL('../../', import.meta.url);
const textsIn = (top) =>
  readdirSync(new URL(top, root), { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => ({ name, text: readFileSync(new URL(`${top}/${name}`, root), 'utf8') }));
const checks = builtInChecks.map(({ id }) => id);
const ids = Object.keys(CAUSES);
const where = (test) => ids.filter((id) => test(id, CAUSES[id]));

t.same(
  where((id) => !/^[a-z][a-z\d]*(?:-[a-z\d]+)+$/.test(id) || checks.includes(id)),
  [],
  'ids are plain, and no check has one',
);
t.same(
  where((_, { check }) => !checks.includes(check) && check !== 'log'),
  [],
  'each names a check',
);
t.same(
  where((_, { summary, fix }) => summary.endsWith('.') || !/[.)]$/.test(fix)),
  [],
  'a summary is a phrase, and a fix sentences',
);

const written = textsIn('src/model/causes').flatMap(({ text }) => text.match(/(?<=^ {2}')[\w-]+(?=': \{)/gm) ?? []);
t.same(written.toSorted(), ids.toSorted(), 'no id is written twice');

const code = [...textsIn('src'), ...textsIn('checks')]
  .filter(({ name }) => !name.startsWith('model/causes/'))
  .map(({ text }) => text)
  .join('');
t.same(
  where((id) => !code.includes(`'${id}'`)),
  [],
  'each is used',
);
