/** Finds which of many phrases a run of bytes holds, in one pass whose cost does not grow with their number. */
export interface PhraseFinder {
  /** The tags of the phrases in `bytes[start..end)`, in ascending order. Undefined for none. */
  find(bytes: Uint8Array, start: number, end: number): number[] | undefined;
}

/** Each layer of logging escapes quotes again, and a crash leaves zero bytes. The last begins a no-break space. */
const SKIPPED = [0x5c, 0x00, 0xc2];
const [SPACE, NO_BREAK_SPACE] = [0x20, 0xa0];
const [OTHER, SKIP] = [0, 1];

interface Phrase {
  text: string;
  tag: number;
}

const START = 0;

/**
 * An Aho-Corasick automaton, blind to letter case. Phrases are ASCII. Each loop has a small function of its own, since
 * V8 takes longer to optimise a large one than a node's journal takes to read.
 */
export function phraseFinder(all: readonly Phrase[]): PhraseFinder {
  const { classOf, width } = byteClasses(all.map(({ text }) => text));
  const mostStates = all.reduce((sum, { text }) => sum + text.length, START + 1);
  const [next, suffixOf] = [new Uint16Array(mostStates * width), new Uint16Array(mostStates)];
  const [accepts, tagsOf] = [new Uint8Array(mostStates), new Map<number, number[]>()];
  let stateCount = START + 1;

  // All phrases are read side by side, so a state's longest proper suffix is complete before the state is.
  const longestFirst = all.toSorted((a, b) => b.text.length - a.text.length);
  const reached = new Uint16Array(all.length);
  for (let length = 1; longestFirst.length > 0; length += 1) {
    const firstNew = stateCount;
    addStates(length - 1, firstNew);
    inheritFromSuffixes(firstNew);
    while (longestFirst.at(-1)?.text.length === length) {
      const { tag } = longestFirst.pop() as Phrase;
      accept(reached[longestFirst.length] as number, [tag]);
    }
  }

  function addStates(index: number, firstNew: number): void {
    for (let phrase = 0; phrase < longestFirst.length; phrase += 1) {
      const symbol = classOf[(longestFirst[phrase] as Phrase).text.charCodeAt(index)] as number;
      const slot = (reached[phrase] as number) * width + symbol;
      if ((next[slot] as number) < firstNew) {
        suffixOf[stateCount] = next[slot] as number;
        next[slot] = stateCount++;
      }
      reached[phrase] = next[slot] as number;
    }
  }

  function inheritFromSuffixes(firstNew: number): void {
    for (let heir = firstNew; heir < stateCount; heir += 1) {
      const suffix = suffixOf[heir] as number;
      next.copyWithin(heir * width, suffix * width, (suffix + 1) * width);
      next[heir * width + SKIP] = heir;
      if (accepts[suffix]) accept(heir, tagsOf.get(suffix) ?? []);
    }
  }

  function accept(ending: number, tags: readonly number[]): void {
    accepts[ending] = 1;
    tagsOf.set(ending, tags.concat(tagsOf.get(ending) ?? []));
  }

  let state = START;

  /** Goes on from `state` to the last byte of the next phrase, or to `end`. */
  function scan(bytes: Uint8Array, start: number, end: number): number {
    let at = start;
    let now = state;
    for (; at < end; at += 1) {
      now = next[now * width + (classOf[bytes[at] as number] as number)] as number;
      if (accepts[now]) break;
    }
    state = now;
    return at;
  }

  function find(bytes: Uint8Array, start: number, end: number): number[] | undefined {
    let found: number[] | undefined;
    state = START;
    for (let at = scan(bytes, start, end); at < end; at = scan(bytes, at + 1, end)) {
      found ??= [];
      for (const tag of tagsOf.get(state) ?? []) if (!found.includes(tag)) found.push(tag);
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
