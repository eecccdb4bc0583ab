import { HIDDEN, redact } from '../../model/redact.ts';
import { replaceWords, wordsOf } from './words.ts';

/** Names one way to hide something, wherever in a snapshot it stands. */
export type Mask = string;

/** Gives `text` with the masks for which `applies` says yes. It asks about each mask that could hide something there. */
export type Masker = (text: string, applies: (mask: Mask) => boolean) => string;

const NUMBER = /^[\d._]+$/;
const ASSIGNS = /^["']?[ \t]*[=:][ \t]*["']?$/;
const SWITCH = /^(?:.{0,3}|true|false)$/;

/** A word gets the same stand-in everywhere, so names that were equal stay equal, and others stay apart. */
export function masker(isPublic: (word: string) => boolean): Masker {
  const serials = new Map<string, number>();
  const recognised = new Map<string, string>();

  function standIn(word: string, kind: string, applies: (mask: Mask) => boolean): string {
    const serial = serials.get(word) ?? serials.size + 1;
    serials.set(word, serial);
    if (applies(`${kind} ${word}`)) return `${HIDDEN}${serial}`;
    // For places where nothing but a number will parse.
    const asNumber = NUMBER.test(word) && applies(`${kind}-as-number ${word}`);
    return asNumber ? `1${String(serial).padStart(word.length - 1, '0')}` : word;
  }

  return (original, applies) => {
    const redacted = recognised.get(original) ?? redact(original);
    recognised.set(original, redacted);
    const text = redacted === original ? original : withoutSecrets(original, redacted, applies);
    let privateWordEnd: number | undefined;
    return replaceWords(text, (word, offset) => {
      const ofPrivateName = privateWordEnd !== undefined && ASSIGNS.test(text.slice(privateWordEnd, offset));
      const known = word === HIDDEN || isPublic(word);
      privateWordEnd = known ? undefined : offset + word.length;
      if (!known) return standIn(word, 'word', applies);
      // A PIN or a plain word is a secret as well, under a name that the agent does not know.
      return ofPrivateName && word !== HIDDEN && !SWITCH.test(word) ? standIn(word, 'value', applies) : word;
    });
  };
}

/** What is recognisably a secret is never shown. Without the line's mask its punctuation is, as that may be the fault. */
function withoutSecrets(original: string, redacted: string, applies: (mask: Mask) => boolean): string {
  const lines = original.split('\n');
  return redacted
    .split('\n')
    .map((clean, index) => {
      const line = lines[index] ?? clean;
      if (line === clean || applies(`line ${line}`)) return clean;
      const kept = wordsOf(clean).filter((word) => word !== HIDDEN);
      let next = 0;
      return replaceWords(line, (word) => {
        if (word !== kept[next]) return NUMBER.test(word) ? '0' : HIDDEN;
        next += 1;
        return word;
      });
    })
    .join('\n');
}
