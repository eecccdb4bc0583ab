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

/** The end of the text so far, as the start of some phrases. */
interface State {
  /** Those phrases, by their next symbol. */
  ahead: readonly Phrase[][];
  length: number;
  /** The state of its longest proper suffix. */
  suffix: number;
  /** Of the phrases that end here. */
  tags: readonly number[];
}

const [NOT_YET_KNOWN, START] = [0, 1];

/**
 * An Aho-Corasick automaton, blind to letter case. Phrases are ASCII. Each step is worked out when it is first taken,
 * since a node's journal needs few of them.
 */
export function phraseFinder(all: readonly Phrase[]): PhraseFinder {
  const { classOf, width } = byteClasses(all.map(({ text }) => text));
  const mostStates = all.reduce((sum, { text }) => sum + text.length, START + 1);
  const [next, accepts] = [new Uint16Array(mostStates * width), new Uint8Array(mostStates)];
  const states: State[] = [];
  states[START] = { ahead: bySymbolAt(0, all), length: 0, suffix: START, tags: [] };

  function bySymbolAt(index: number, phrases: readonly Phrase[]): Phrase[][] {
    const groups: Phrase[][] = [];
    for (const phrase of phrases) {
      const symbol = classOf[phrase.text.charCodeAt(index)];
      if (symbol === undefined) continue;
      groups[symbol] ??= [];
      groups[symbol].push(phrase);
    }
    return groups;
  }

  function step(from: number, symbol: number): number {
    const slot = from * width + symbol;
    if (next[slot] === NOT_YET_KNOWN) next[slot] = symbol === SKIP ? from : successor(from, symbol);
    return next[slot] as number;
  }

  function successor(from: number, symbol: number): number {
    const before = states[from] as State;
    const suffix = from === START ? START : step(before.suffix, symbol);
    const phrases = before.ahead[symbol];
    if (!phrases) return suffix;
    const length = before.length + 1;
    const ended = phrases.filter(({ text }) => text.length === length).map(({ tag }) => tag);
    const tags = ended.concat((states[suffix] as State).tags);
    accepts[states.length] = Number(tags.length > 0);
    return states.push({ ahead: bySymbolAt(length, phrases), length, suffix, tags }) - 1;
  }

  function find(bytes: Uint8Array, start: number, end: number): number[] | undefined {
    let found: number[] | undefined;
    let state = START;
    for (let at = start; at < end; at += 1) {
      const symbol = classOf[bytes[at] as number] as number;
      state = next[state * width + symbol] || step(state, symbol);
      if (accepts[state] === 0) continue;
      found ??= [];
      for (const tag of (states[state] as State).tags) if (!found.includes(tag)) found.push(tag);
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
