// Each reader accepts what the kubelet's Go counterpart accepts, and returns undefined for the rest.

export function parseBool(text: string): boolean | undefined {
  if (/^(?:1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(?:0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

/** Go's integer literals: a leading zero means octal, and `_` may separate digits. */
export function parseInteger(text: string): number | undefined {
  const match = /^([+-]?)(0x(?:_?[\da-f])+|0b(?:_?[01])+|0o(?:_?[0-7])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)$/i.exec(text);
  if (!match) return undefined;
  const magnitude = Number((match[2] ?? '').replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  return match[1] === '-' ? 0 - magnitude : magnitude;
}

const INTEGER_RANGES: Readonly<Record<string, readonly [number, number]>> = {
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
  int64: [-(2 ** 63), 2 ** 63],
};

export function fitsInteger(value: unknown, type: string): boolean {
  const [least, most] = INTEGER_RANGES[type] ?? [0, 0];
  return typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most;
}

const UNIT_MS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1e3,
  m: 6e4,
  h: 36e5,
};

/** In milliseconds. */
export function parseDuration(text: string): number | undefined {
  const body = text.replace(/^[+-]/, '');
  if (body === '0') return 0;
  let [total, read] = [0, 0];
  for (const [part, amount, unit = ''] of body.matchAll(/(\d+(?:\.\d*)?|\.\d+)(ns|[uµμm]s|[smh])/gy)) {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
    read += part.length;
  }
  if (read === 0 || read < body.length || total > 2 ** 63 / 1e6) return undefined;
  return text.startsWith('-') ? -total : total;
}

const DECIMAL_SUFFIXES: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

/** A Kubernetes quantity such as `500m` or `1Gi`. Its digits are optional: `Mi` alone is zero. */
export function parseQuantity(text: string): number | undefined {
  const match = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([+-]?\d+)|([numkMGTPE]))?$/.exec(text);
  if (!match || text === '') return undefined;
  const [, sign, whole, fraction = '', binary, exponent, decimal = ''] = match;
  const amount = Number(`${sign}0${whole}.${fraction}e${exponent ?? DECIMAL_SUFFIXES[decimal] ?? 0}`);
  return binary ? amount * 1024 ** ('KMGTPE'.indexOf(binary) + 1) : amount;
}

/** Well above the 8192 CPUs that Linux can have. It bounds the work for a range such as `0-4000000000`. */
const LAST_CPU = 16_383;

/** A list such as `0-3,8`. */
export function parseCpuSet(text: string): Set<number> | undefined {
  const ranges: [number, number][] = [];
  for (const part of text === '' ? [] : text.split(',')) {
    const [, first, last = first] = /^\+?(\d+)(?:-\+?(\d+))?$/.exec(part) ?? [];
    if (first === undefined || Number(first) > Number(last)) return undefined;
    ranges.push([Math.min(Number(first), LAST_CPU), Math.min(Number(last), LAST_CPU)]);
  }
  const cpus = new Set<number>();
  let next = 0;
  for (const [first, last] of ranges.sort(([a], [b]) => a - b)) {
    for (next = Math.max(next, first); next <= last; next += 1) cpus.add(next);
  }
  return cpus;
}

export function cpuSetText(cpus: Iterable<number>): string {
  const ranges: [number, number][] = [];
  for (const cpu of [...cpus].sort((a, b) => a - b)) {
    const open = ranges.at(-1);
    if (open?.[1] === cpu - 1) open[1] = cpu;
    else ranges.push([cpu, cpu]);
  }
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',');
}
