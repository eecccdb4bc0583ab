import type { Evidence } from '../../model/evidence.ts';

export const NSSWITCH = '/etc/nsswitch.conf';

export interface HostsSource {
  name: string;
  /** Its "not found" ends the lookup. */
  final: boolean;
}

export interface HostsOrder {
  sources: HostsSource[];
  /** None for the built-in order. */
  source?: Evidence;
}

const BUILT_IN: HostsOrder = { sources: ['files', 'dns'].map((name) => ({ name, final: false })) };

/** The `hosts:` line. Of several, the last counts. */
export function parseHostsOrder(text: string): HostsOrder {
  const lines = text.split('\n');
  const at = lines.findLastIndex((line) => /^[ \t]*hosts[ \t]*:/.test(line));
  const line = lines[at] ?? '';
  const sources: HostsSource[] = [];
  const words = (line.split('#')[0] ?? '').slice(line.indexOf(':') + 1).match(/\[[^\]]*\]?|[^\s[]+/g) ?? [];
  for (const word of words) {
    const last = sources.at(-1);
    if (!word.startsWith('[')) sources.push({ name: word, final: false });
    else if (last) last.final ||= returnsWhenNotFound(word);
  }
  return sources.length > 0 ? { sources, source: { path: NSSWITCH, line: at + 1, text: line.trim() } } : BUILT_IN;
}

function returnsWhenNotFound(actions: string): boolean {
  return [...actions.matchAll(/(!?)\b(success|notfound|unavail|tryagain)\s*=\s*return/gi)].some(
    ([, negated, status = '']) => (negated === '!') !== (status.toLowerCase() === 'notfound'),
  );
}

/** The sources that a lookup gets to while none knows the name. One that is not `available` is passed over. */
export function reachedSources({ sources }: HostsOrder, available: (source: string) => boolean): string[] {
  const usable = sources.filter(({ name }) => available(name));
  const last = usable.findIndex(({ final }) => final);
  return usable.slice(0, last === -1 ? undefined : last + 1).map(({ name }) => name);
}
