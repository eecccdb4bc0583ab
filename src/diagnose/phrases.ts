/** Finds which of many phrases a run of bytes holds, in one pass whose cost does not grow with their number. */
export interface PhraseFinder {
  /** The tags of the phrases in `bytes[start..end)`, in ascending order. Undefined for none. */
  find(bytes: Uint8Array, start: number, end: number): number[] | undefined;
}

/** Each layer of logging escapes quotes again, and a crash leaves zero bytes. The last begins a no-break space. */
const SKIPPED = [0x5c, 0x00, 0xc2];
const [SPACE, NO_BREAK_SPACE] = [0x20, 0xa0];
const [OTHER, SKIP] = [0, 1];

/** An Aho-Corasick automaton, blind to letter case. Phrases are ASCII. */
export function phraseFinder(phrases: readonly (readonly [phrase: string, tag: number])[]): PhraseFinder {
  const { classOf, width } = byteClasses(phrases.map(([phrase]) => phrase));
  const next = new Uint16Array((phrases.reduce((sum, [phrase]) => sum + phrase.length, 0) + 1) * width);
  const tags: number[][] = [[]];
  for (const [phrase, tag] of phrases) {
    let state = 0;
    for (const byte of Buffer.from(phrase)) {
      const slot = state * width + (classOf[byte] ?? OTHER);
      next[slot] ||= tags.push([]) - 1;
      state = next[slot] ?? 0;
    }
    tags[state]?.push(tag);
  }
  completeTransitions(next, width, tags);
  const accepts = Uint8Array.from(tags, ({ length }) => Number(length > 0));

  function find(bytes: Uint8Array, start: number, end: number): number[] | undefined {
    let found: number[] | undefined;
    let state = 0;
    for (let at = start; at < end; at += 1) {
      state = next[state * width + (classOf[bytes[at] as number] as number)] as number;
      if (accepts[state] === 0) continue;
      found ??= [];
      for (const tag of tags[state] as number[]) if (!found.includes(tag)) found.push(tag);
    }
    return found?.sort((a, b) => a - b);
  }
  return { find };
}

function byteClasses(phrases: readonly string[]): { classOf: Uint8Array; width: number } {
  const classOf = new Uint8Array(256);
  const letters = [...new Set(phrases.join('').toLowerCase())];
  for (const [index, letter] of letters.entries()) {
    classOf[letter.charCodeAt(0)] = classOf[letter.toUpperCase().charCodeAt(0)] = index + SKIP + 1;
  }
  for (const byte of SKIPPED) classOf[byte] = SKIP;
  classOf[NO_BREAK_SPACE] = classOf[SPACE] ?? OTHER;
  return { classOf, width: letters.length + SKIP + 1 };
}

/** Where the trie has no branch, a state goes where its longest proper suffix would. */
function completeTransitions(next: Uint16Array, width: number, tags: number[][]): void {
  const suffix = new Uint16Array(tags.length);
  const queue = [0];
  for (const state of queue) {
    for (let symbol = 0; symbol < width; symbol += 1) {
      const child = next[state * width + symbol] ?? 0;
      const fallback = state === 0 ? 0 : (next[(suffix[state] ?? 0) * width + symbol] ?? 0);
      if (child === 0) {
        next[state * width + symbol] = symbol === SKIP ? state : fallback;
        continue;
      }
      suffix[child] = fallback;
      tags[child]?.push(...(tags[fallback] ?? []));
      queue.push(child);
    }
  }
}
