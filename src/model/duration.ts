const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };
const LONGEST_MS = 24 * 3_600_000;

export const DURATION_FORMS = 'a duration such as 500ms, 30s, 5m or 1m30s, of at most 24h';

/** Milliseconds. A bare number counts seconds. */
export function parseDuration(text: string): number | undefined {
  const spelt = text.trim().replace(/^[\d.]+$/, '$&s');
  if (spelt.length > 40 || !/^(?:\d+(?:\.\d+)? ?(?:ms|s|min|m|h) ?)+$/.test(spelt)) return undefined;
  const parts = [...spelt.matchAll(/([\d.]+) ?([a-z]+)/g)];
  const total = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
  return total <= LONGEST_MS ? Math.round(total) : undefined;
}
