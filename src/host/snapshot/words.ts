/** What quotes, separates or expands in the formats that nodes use. A word holds none of it, so hiding one leaves the syntax. */
const SYNTAX = String.raw`\s"'\x60=:,;/\\$(){}[\]<>|&#@%*?`;
const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{3}|.)|%(?:[\da-fA-F]{2}|\w)`;
const WORD = new RegExp(String.raw`${ESCAPE}|([\p{L}\p{N}](?:[^${SYNTAX}]*[\p{L}\p{N}])?)`, 'gu');

export function replaceWords(text: string, replace: (word: string, offset: number) => string): string {
  return text.replace(WORD, (match, word: string | undefined, offset: number) =>
    word === undefined ? match : replace(word, offset),
  );
}

export function wordsOf(text: string): string[] {
  return Array.from(text.matchAll(WORD), (match) => match[1]).filter((word) => word !== undefined);
}

/** As `network`, `online` and `target` make up network-online.target. */
export function partsOf(word: string): string[] {
  return word.split(/[._-]/);
}
