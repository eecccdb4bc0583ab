import { existsSync, readdirSync, readFileSync } from 'node:fs';
import t from 'tap';

const at = (path) => new URL(`../${path}`, import.meta.url);
const pages = readdirSync(at('docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const prose = (page) => readFileSync(at(page), 'utf8').replace(/```.*?```/gs, '');

t.test('every link leads to a file', async (t) => {
  const dead = ['README.md', 'CONTRIBUTING.md', ...pages].flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!\w+:|#)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(new URL(target, at(page))))
      .map(([, target]) => `${page}: ${target}`),
  );
  t.same(dead, []);
});

t.test('the README lists every page', async (t) => {
  const readme = readFileSync(at('README.md'), 'utf8');
  t.same(
    pages.filter((page) => !page.startsWith('docs/checks/') && !readme.includes(`](${page})`)),
    [],
  );
});
