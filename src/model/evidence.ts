/** A place on the host. `path` is spelt as the host spells it, without any `--root` prefix. */
export interface Evidence {
  path: string;
  line?: number;
  text?: string;
}

/** A value and where it was set. No source means a built-in default. */
export interface Sourced<T> {
  value: T;
  source?: Evidence;
}

export function place({ path, line }: Evidence): string {
  return line === undefined ? path : `${path}:${line}`;
}

/** Returns a function that gives the evidence for a character offset in `text`. */
export function locator(path: string, text: string): (offset: number) => Evidence {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  const texts = new Map<number, string>();
  return (offset) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    if (!texts.has(low)) texts.set(low, text.slice(starts[low], starts[low + 1]).trim());
    return { path, line: low + 1, text: texts.get(low) };
  };
}
