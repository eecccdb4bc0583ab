import fc from 'fast-check';
import t from 'tap';
import { phraseFinder } from '../../src/diagnose/phrases.ts';

t.test('finds what a plain search finds, whatever the case and the backslashes', async (t) => {
  const word = (letters, minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength, maxLength });
  const property = fc.property(
    fc.array(word('abA "', 1, 4), { maxLength: 8 }),
    word('abAB "\\é', 0, 30),
    (phrases, text) => {
      const bytes = Buffer.from(`a${text}b`);
      const found = phraseFinder(phrases.map((text, tag) => ({ text, tag }))).find(bytes, 1, bytes.length - 1) ?? [];
      const plain = text.toLowerCase().replaceAll('\\', '');
      return (
        String(found) === String(phrases.flatMap((phrase, tag) => (plain.includes(phrase.toLowerCase()) ? tag : [])))
      );
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 5, numRuns: 1000 }));
});
