import fc from 'fast-check';
import t from 'tap';
import { stringify } from 'yaml';
import { parseCommandLine } from '../../../src/facts/kubelet/syntax/command-line.ts';
import { VALUE_SYNTAX } from '../../../src/facts/kubelet/syntax/flag-values.ts';
import { readGoYaml, SyntaxFault } from '../../../src/facts/kubelet/syntax/go-yaml.ts';
import {
  cpuSetText,
  parseCpuSet,
  parseDuration,
  parseInteger,
  parseQuantity,
} from '../../../src/facts/syntax/go-values.ts';

const seeded = { seed: 7, numRuns: 200 };
const holds = (t, property) => t.doesNotThrow(() => fc.assert(property, seeded));
const words = (...values) => values.map((value) => ({ value, source: { path: '/unit' } }));

function plain({ value }) {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [key, plain(item)]));
  return Array.isArray(value) ? value.map(plain) : value;
}
const yaml = (text) => plain(readGoYaml('/c.yaml', text));

t.test('numbers, durations and quantities read as in Go', async (t) => {
  t.strictSame(['010', '0x1f', '1_000', '-0', '08', '1_', ''].map(parseInteger), [
    8,
    31,
    1000,
    0,
    undefined,
    undefined,
    undefined,
  ]);
  t.strictSame(['1h30m', '.5s', '0', '-1ms', '5', '1d', '', '1s '].map(parseDuration), [
    5_400_000,
    500,
    0,
    -1,
    ...Array(4),
  ]);
  t.strictSame(['4700m', '1.5Gi', '1e3', '2E', 'Mi', '1GB', '1K', ''].map(parseQuantity), [
    4.7,
    1.5 * 2 ** 30,
    1000,
    2e18,
    0,
    ...Array(3),
  ]);
});

t.test('a CPU list survives a round trip, and a huge range is cut short', async (t) => {
  const cpus = fc.uniqueArray(fc.nat(300));
  holds(
    t,
    fc.property(cpus, (list) => String([...parseCpuSet(cpuSetText(list))]) === String(list.toSorted((a, b) => a - b))),
  );
  t.equal(parseCpuSet('0-4000000000').size, 16_384);
  t.strictSame(['3-1', '0, 1', '0,'].map(parseCpuSet), [undefined, undefined, undefined]);
});

t.test('a flag means the same however it is spelt', async (t) => {
  const spellings = (text) => [[`--root-dir=${text}`], ['--root-dir', text], [`--root_dir=${text}`]];
  const sameValue = (text) =>
    spellings(text).every((args) => {
      const { flags, strays } = parseCommandLine(words('--fail-swap-on', ...args, '-v2'));
      return strays.length === 0 && JSON.stringify(flags.map(({ value }) => value)) === JSON.stringify([true, text, 2]);
    });
  holds(t, fc.property(fc.string(), sameValue));
});

t.test('every word is a flag, a value or a stray', async (t) => {
  const word = fc.oneof(fc.constantFrom('--v', '--runonce', '--x', '-', '', '-h', '--constructor'), fc.string());
  const isAccounted = (values) => {
    const { flags, strays } = parseCommandLine(words(...values));
    return flags.length + flags.filter(({ detached }) => detached).length + strays.length === values.length;
  };
  holds(t, fc.property(fc.array(word.filter((one) => one !== '--')), isAccounted));
});

t.test('no value makes a flag reader throw', async (t) => {
  const text = fc.string({ unit: fc.constantFrom(...'a1,=:;<-"\r. ') });
  holds(
    t,
    fc.property(text, (value) => void Object.values(VALUE_SYNTAX).map(({ read }) => read(value))),
  );
});

t.test('a document reads the same as block YAML, as JSON, with CRLF and with a BOM', async (t) => {
  const name = fc.stringMatching(/^k[a-z]{1,6}$/);
  const scalar = fc.oneof(fc.integer(), fc.boolean(), fc.stringMatching(/^[a-z/][ -~]{0,12}$/));
  const document = fc.dictionary(name, fc.oneof(scalar, fc.array(scalar), fc.dictionary(name, scalar)), { minKeys: 1 });
  const readsAlike = (data) => {
    const block = stringify(data, { version: '1.1' });
    const texts = [block, `\uFEFF${block}`, block.replaceAll('\n', '\r\n'), JSON.stringify(data, null, '\t')];
    return texts.every((text) => JSON.stringify(yaml(text)) === JSON.stringify(data));
  };
  holds(t, fc.property(document, readsAlike));
});

t.test('any text is read, or refused as a syntax fault', async (t) => {
  const text = fc.string({
    unit: fc.constantFrom('a', ': ', '\n', '  ', '\t', '[', ']', '{', '}', '"', '- ', '&a ', '*a', '#', '<<'),
  });
  const endsWell = (value) => {
    try {
      return Boolean(readGoYaml('/c.yaml', value));
    } catch (error) {
      return error instanceof SyntaxFault;
    }
  };
  holds(t, fc.property(text, endsWell));
});

t.test("scalars and indentation follow Go's YAML, not the standard", async (t) => {
  t.strictSame(yaml('[no, y, 08, 010, 1e3, 12:30, 2001-01-01, ., "1", ~]'), [
    false,
    true,
    8,
    8,
    1000,
    '12:30',
    '2001-01-01',
    '.',
    '1',
    null,
  ]);
  t.strictSame(yaml('a: [\n1,\n2\n]\nb: "x\ny"#c\n'), { a: [1, 2], b: 'x y' });
  t.strictSame(yaml('a: &a {x: 1, z: 1}\nb:\n  <<: *a\n  z: 2\n').b, { x: 1, z: 2 });
  t.throws(() => yaml('a: 1\n\t# note\nb: 2\n'), { message: /starts with a tab/, source: { line: 2 } });
});
