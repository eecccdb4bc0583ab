import fc from 'fast-check';
import t from 'tap';
import { parseJson } from '../../../../src/facts/runtime/syntax/json.ts';
import { at, dotted } from '../../../../src/facts/runtime/syntax/node.ts';
import { CONFIG_BYTES, parseToml } from '../../../../src/facts/runtime/syntax/toml.ts';
import { CannotLook } from '../../../../src/model/errors.ts';

const SEEDED = { seed: 1, numRuns: 200 };

function plain(node) {
  if (node.entries) return Object.fromEntries([...node.entries].map(([key, child]) => [key, plain(child)]));
  return node.items?.map(plain) ?? node.value ?? null;
}

t.test('JSON gives the values of JSON.parse, however it is laid out', async (t) => {
  const agrees = (value, indent) => {
    const text = JSON.stringify(value, null, indent).replaceAll('\n', '\r\n');
    return JSON.stringify(plain(parseJson('f', text).root)) === JSON.stringify(value);
  };
  t.doesNotThrow(() => fc.assert(fc.property(fc.jsonValue({ maxDepth: 4 }), fc.nat(4), agrees), SEEDED));
});

t.test('TOML gives each value and its line, with any line ends and comments', async (t) => {
  const pairs = fc.uniqueArray(fc.tuple(fc.string(), fc.oneof(fc.string(), fc.integer(), fc.boolean())), {
    selector: ([key]) => key,
  });
  const located = (table, entries, end) => {
    const lines = [
      `[${dotted(table)}]`,
      ...entries.map(([key, value]) => `${dotted([key])} = ${JSON.stringify(value)}`),
    ];
    const { root } = parseToml('f', lines.join(`${end}  # key = "comment${end}`), 'strict');
    return entries.every(([key, value], index) => {
      const node = at(root, [...table, key]);
      return node.value === value && node.source.line === 3 + 2 * index;
    });
  };
  const tables = fc.array(fc.string(), { minLength: 1, maxLength: 4 });
  t.doesNotThrow(() => fc.assert(fc.property(tables, pairs, fc.constantFrom('\n', '\r\n'), located), SEEDED));
});

t.test('an unfinished line of TOML is named, and not the one after it', async (t) => {
  for (const [line, reason] of [
    ['[a.b', /header is not closed/],
    ['[[a]', /header is not closed/],
    ['key', /no = and no value/],
    ['key =', /has no value/],
  ])
    for (const rest of ['\n', '\r\n\r\n  # note\r\n  next = 1\r\n'])
      t.match(parseToml('f', `one = 1\n${line}${rest}`, 'strict').error, { source: { line: 2 }, reason }, line);
  t.match(parseToml('f', 'list = [\n  1,\n  two\n]\n', 'strict').error, { source: { line: 3 } });
});

t.test('any text gives a value, an error or a refusal', async (t) => {
  const scraps = fc.array(fc.constantFrom(...'[]{}"\'=,.:#\\\n a1', '"""', 'true')).map((parts) => parts.join(''));
  const settles = (text, parse) => {
    try {
      const { root, error } = parse('f', text);
      return Boolean(root ?? error.reason);
    } catch (error) {
      return error instanceof CannotLook;
    }
  };
  const parsers = fc.constantFrom(parseJson, (path, text) => parseToml(path, text, 'lenient'));
  t.doesNotThrow(() => fc.assert(fc.property(scraps, parsers, settles), { seed: 1, numRuns: 2000 }));
});

t.test('a line that looks like a comment stays in a multi-line string', async (t) => {
  t.equal(at(parseToml('f', 'a = """\n# b\n"""', 'strict').root, ['a']).value, '# b\n');
});

t.test('refuses what is too large or too deep', async (t) => {
  const deep = '['.repeat(50_000) + ']'.repeat(50_000);
  t.throws(() => parseToml('f', '#'.repeat(CONFIG_BYTES + 1), 'strict'), /larger than 256 KiB/);
  t.throws(() => parseToml('f', `a = ${deep}`, 'strict'), /nested more than 64/);
  t.throws(() => parseToml('f', `[${'a.'.repeat(100)}a]`, 'strict'), /nested more than 64/);
  t.throws(() => parseJson('f', deep), /nested more than 64/);
});
