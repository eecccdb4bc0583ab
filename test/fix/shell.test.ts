// The draft's idea of each edit, against what a real shell and sed make of its command.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { editedText } from '../../src/fix/edit-text.ts';
import { hasClash, mainSteps } from '../../src/fix/order.ts';
import { commandOf, executable } from '../../src/fix/shell.ts';
import { append, insertAfter, replaceLine, replaceText, strip, writeFile } from '../../src/model/fix.ts';
import { scratchFolder } from '../support/tree.ts';

const path = `${scratchFolder()}/it's a $(file)`;
const text = fc.string({ unit: fc.constantFrom(...'ant1 \t\\|&/.*[]^$\'"`;#%{}()+?-é'), maxLength: 8 });
const lines = fc.array(text, { minLength: 1, maxLength: 3 });
const options = { seed: 12, numRuns: 150 };

function throughShell(before, edits) {
  writeFileSync(path, before);
  execFileSync('sh', ['-ec', edits.map((edit) => commandOf(edit)).join('\n')]);
  return readFileSync(path, 'utf8');
}

t.test('any text means itself to the shell and to sed', async (t) => {
  const property = fc.property(lines, fc.boolean(), fc.nat(), text, lines, (old, ended, pick, word, added) => {
    const before = old.join('\n') + (ended ? '\n' : '');
    const source = { path, line: (pick % old.length) + 1 };
    const edits = [
      replaceText(source, old[source.line - 1].slice(pick % 3, 2 + (pick % 5)), word),
      replaceLine(source, ...added.slice(pick % 2)),
      insertAfter({ path, line: pick % (old.length + 1) }, ...added),
      append(path, added, word || undefined),
      writeFile(path, ...added),
      strip(path, 'indentation'),
    ];
    for (const edit of [edits[pick % 3], edits[3 + (pick % 3)]]) {
      const drafted = editedText(before, edit);
      if (drafted !== undefined) t.equal(throughShell(before, [edit]), drafted, commandOf(edit));
    }
  });
  fc.assert(property, options);
});

t.test('what editors leave is stripped', async (t) => {
  const before = '\ufeffa\r\nb\r\n';
  const edits = [strip(path, 'byte-order-mark'), strip(path, 'carriage-returns')];
  t.equal(throughShell(before, edits), 'a\nb\n');
  t.equal(edits.reduce(editedText, before), 'a\nb\n');
});

t.test('edits in any order hit the lines that they name', async (t) => {
  const at = (line) => ({ path, line });
  const edits = [
    insertAfter(at(0), 'top'),
    insertAfter(at(0), 'top'),
    replaceLine(at(1)),
    insertAfter(at(2), 'after 2'),
    replaceText(at(2), 'two', 'TWO'),
    replaceLine(at(3), '3a', '3b'),
    replaceText(at(4), 'four', 'FOUR'),
    append(path, ['k = 1'], '[table]'),
    append(path, ['k = 1'], '[table]'),
    append(path, ['plain']),
  ];
  const shuffled = fc.shuffledSubarray(edits, { minLength: edits.length });
  const results = fc
    .sample(shuffled, { ...options, numRuns: 20 })
    .map((some) => throughShell('one\ntwo\nthree\nfour\n', mainSteps(some)));
  t.same(new Set(results), new Set(['top\nTWO\nafter 2\n3a\n3b\nFOUR\n\nplain\n\n[table]\nk = 1\n']));
  t.ok(hasClash([replaceLine(at(2), 'a'), replaceText(at(2), 'b', 'c')]));
  t.notOk(hasClash([replaceText(at(2), 'a', ''), replaceText(at(2), 'b', 'c')]));
});

t.test('a program is opened to nobody who could not read it', async (t) => {
  t.same([0o644, 0o600, 0o640, 0o000].map(executable), [0o755, 0o700, 0o750, 0o500]);
});
