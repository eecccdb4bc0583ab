import fc from 'fast-check';

/** Holds each unit's two environment files, and what its command recorded. */
export const FOLDER = '/srv/generated';
export const RECORDER = '/usr/local/bin/record';

export interface GeneratedUnit {
  unit: string;
  dropIn: string;
  envFiles: [string, string];
}

const pick = (...choices: string[]): fc.Arbitrary<string> => fc.constantFrom(...choices);
const concat = (...parts: fc.Arbitrary<string>[]): fc.Arbitrary<string> =>
  fc.tuple(...parts).map((all) => all.join(''));
const repeat = (part: fc.Arbitrary<string>, minLength: number, maxLength: number): fc.Arbitrary<string> =>
  fc.array(part, { minLength, maxLength }).map((all) => all.join(''));

/** Mostly the usual, since one odd piece often ends the reading of a file, and hides all that follows. */
function mostly(usual: fc.Arbitrary<string>, odd: fc.Arbitrary<string>, weight = 6): fc.Arbitrary<string> {
  return fc.oneof({ arbitrary: usual, weight }, { arbitrary: odd, weight: 1 });
}

const name = mostly(pick('A', 'B', 'C_1'), pick('a', '1A', 'A-B', 'A.B', 'export A', '', 'Ä', '_'), 10);
const plain = pick('--v=2', 'x', '/a/b.yaml', 'k=v,l=w', 'memory.available<5%', 'é', '1');
const punctuation = pick(...'#;=$%&|*`{}@:-', ' ', '\t', '\u00a0', '"', "'", '\\', '“');
const escapes = pick(
  '\\n',
  '\\t',
  '\\s',
  '\\\\',
  '\\"',
  "\\'",
  '\\ ',
  '\\$',
  '\\;',
  '\\d',
  '\\x41',
  '\\x4',
  '\\101',
  '\\u00e9',
);
const references = pick(
  '$A',
  '${A}',
  '$B',
  '${B}',
  '${C_1}',
  '$$A',
  '${A',
  '${}',
  '${A:-x}',
  '$(x)',
  '$UNSET',
  '%n',
  '%%',
  '%t',
  '%z',
);
const continuation = pick('\\\n', ' \\\n  ', '\\\n# comment\n', '\\\n; comment \\\n', '\\ \n', '\\\n\n', '\\\\\n');

const text = repeat(mostly(fc.oneof(plain, plain, references), fc.oneof(punctuation, escapes, continuation), 3), 0, 3);
const spaced = concat(text, repeat(concat(pick(' '), text), 0, 2));
const quoted = fc.tuple(pick('"', "'"), spaced).map(([quote, inside]) => quote + inside + quote);
const word = mostly(fc.oneof(text, quoted, references), fc.oneof(concat(text, quoted, text), pick(';', '\\;', '";"')));
const gap = mostly(pick(' '), fc.oneof(pick('  ', '\t'), pick(' \\\n  '), continuation), 3);
const indent = mostly(pick(''), pick(' ', '\t'));
const equals = mostly(pick('='), pick(' =', '= ', ' = '));
const comment = concat(indent, pick('#', ';'), spaced, mostly(pick(''), pick('\\', '\\\\', '\\\\\\'), 2));

const assignment = fc.oneof(concat(name, pick('='), word), concat(pick('"'), name, pick('='), spaced, pick('"')));
const program = mostly(pick(RECORDER, `"${RECORDER}"`, 'record'), pick('@record name', '@record $UNSET name'), 12);
const command = concat(
  mostly(pick(''), pick('-', ':', '+', '!!', '-:', '--', '+!')),
  program,
  repeat(concat(gap, word), 0, 4),
);
const setting = (key: string, value: fc.Arbitrary<string>): fc.Arbitrary<string> =>
  concat(indent, pick(key), equals, value, pick('\n'));

const otherLine = mostly(
  fc.oneof(
    setting('Environment', concat(assignment, repeat(concat(gap, assignment), 0, 2))),
    setting(
      'EnvironmentFile',
      concat(
        pick('', '-'),
        mostly(pick(`${FOLDER}/%N.1`, `${FOLDER}/%N.2`), pick(`${FOLDER}/%N.*`, '/missing', 'relative', '')),
      ),
    ),
    concat(comment, pick('\n')),
  ),
  fc.oneof(
    setting('UnsetEnvironment', fc.oneof(name, assignment)),
    pick(
      '\n',
      'Environment=\n',
      '[Service]\n',
      '[X-Notes]\n',
      '[service]\n',
      '[Service] # here\n',
      'stray words\n',
      'environment=A=1\n',
    ),
  ),
);
const lines = repeat(otherLine, 0, 3);
const envLine = mostly(
  concat(indent, name, equals, fc.oneof(spaced, quoted, concat(word, gap, word)), indent),
  fc.oneof(comment, spaced),
  3,
);

/** The same file, as other editors save it. */
function saved(file: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const ways = {
    same: (text: string) => text,
    crlf: (text: string) => text.replaceAll('\n', '\r\n'),
    bom: (text: string) => `\uFEFF${text}`,
    unterminated: (text: string) => text.replace(/\n$/, ''),
  };
  return fc
    .tuple(file, mostly(pick('same'), pick('crlf', 'bom', 'unterminated'), 2))
    .map(([text, way]) => ways[way as keyof typeof ways](text));
}

const envFile = saved(repeat(concat(envLine, pick('\n')), 1, 5));
const override = mostly(concat(pick('ExecStart=\n'), setting('ExecStart', command)), setting('ExecStart', command));

export const generatedUnit: fc.Arbitrary<GeneratedUnit> = fc.record({
  unit: saved(concat(pick(`[Service]\nEnvironmentFile=${FOLDER}/%N.1\n`), lines, setting('ExecStart', command), lines)),
  dropIn: saved(concat(mostly(pick('[Service]\n'), pick(''), 10), lines, mostly(pick(''), override, 2))),
  envFiles: fc.tuple(envFile, envFile),
});
