import { existsSync, readdirSync, readFileSync } from 'node:fs';
import t from 'tap';

const at = (path) => new URL(`../${path}`, import.meta.url);
const pages = readdirSync(at('docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const prose = (file) => readFileSync(file, 'utf8').replace(/```.*?```/gs, '');

/** As GitHub names them. */
const anchorsOf = (file) =>
  [...prose(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function isDead(link, page) {
  const target = new URL(link, at(page));
  return !existsSync(target) || (target.hash !== '' && !anchorsOf(target).includes(target.hash.slice(1)));
}

t.test('every link leads to a file, and to a heading if it names one', async (t) => {
  const dead = ['README.md', 'CONTRIBUTING.md', ...pages].flatMap((page) =>
    [...prose(at(page)).matchAll(/\]\((?!\w+:)([^)]+)/g)]
      .filter(([, link]) => isDead(link, page))
      .map(([, link]) => `${page}: ${link}`),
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
