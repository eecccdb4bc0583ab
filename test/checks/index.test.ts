// Keeps each check's source, index line, test and page in step.
import { readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { builtInChecks } from '../../checks/index.ts';

const at = (path) => new URL(`../../${path}`, import.meta.url);
const stems = (folder, suffix) =>
  readdirSync(at(folder))
    .filter((name) => name.endsWith(suffix))
    .map((name) => name.slice(0, -suffix.length))
    .filter((name) => name !== 'index')
    .sort();
const ids = builtInChecks.map(({ id }) => id).sort();

t.same(stems('checks', '.ts'), ids, 'the index lists each file in checks/');
t.same(stems('test/checks', '.test.ts'), ids, 'each check has a test, and each test a check');
t.same(stems('docs/checks', '.md'), ids, 'each check has a page, and each page a check');

const overview = readFileSync(at('docs/checks.md'), 'utf8').replace(/ +/g, ' ');
for (const check of builtInChecks) {
  t.test(check.id, async (t) => {
    t.equal((await import(`../../checks/${check.id}.ts`)).default, check, 'its file is named by its id');
    const page = readFileSync(at(`docs/checks/${check.id}.md`), 'utf8');
    const [heading, sentence] = page.split('\n\n').map((part) => part.replaceAll('\n', ' ').replaceAll('`', ''));
    t.equal(heading, `# ${check.id}`);
    t.equal(sentence.toLowerCase(), `${check.title.toLowerCase()}.`, 'its page opens with its title');
    t.match(page, '\n## When to skip it\n');
    t.match(overview, `| [${check.id}](checks/${check.id}.md) | ${check.title} |`, 'docs/checks.md lists it');
  });
}
