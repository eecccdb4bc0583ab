import { parseVersion, type Version, type VersionRange, within } from '../../src/model/version.ts';

/** What one release changes in one table. */
export interface Changes<Row> {
  /** The rows that are new or differ, whole. */
  rows: Map<string, Row>;
  /** What upstream's file leaves open, for a person to settle. */
  questions: string[];
}

export function versionOf(release: string): Version {
  const version = /^1\.\d+$/.test(release) && parseVersion(`${release}.0`);
  if (!version) throw new Error(`${release} is no release such as 1.38`);
  return version;
}

/** The rows to add and to end, so that the table has just the names in `found`. `isAbsent` is asked about each other row. */
export function arrivalsAndRemovals<Row extends VersionRange>(
  table: ReadonlyMap<string, Row>,
  found: ReadonlyMap<string, Row>,
  release: string,
  isAbsent: (name: string, row: Row) => boolean | 'perhaps',
): Changes<Row> {
  const version = versionOf(release);
  const changes: Changes<Row> = { rows: new Map(), questions: [] };
  for (const [name, row] of found) {
    const known = table.get(name);
    if (!known) changes.rows.set(name, { ...row, since: row.since ?? release });
    else if (!within(version, known)) changes.questions.push(`${name} is in ${release}, and its row says otherwise`);
  }
  for (const [name, row] of table) {
    const absent = !found.has(name) && within(version, row) && isAbsent(name, row);
    if (absent && row.since === release)
      changes.questions.push(`${name} came with ${release} and is not listed: is this the file of a pre-release?`);
    else if (absent === true) changes.rows.set(name, { ...row, before: release });
    else if (absent) changes.questions.push(`${name} is not listed: give it before: '${release}' if it is gone`);
  }
  return changes;
}

/** The source of a table with these rows put in, each in its place by name. */
export function withRows(source: string, rows: ReadonlyMap<string, object>): string {
  let text = source;
  for (const [name, row] of rows) {
    const line = `  ${/^\w+$/.test(name) ? name : `'${name}'`}: ${literal(row)},\n`;
    const [start, end] = [text.indexOf('>({\n') + 4, text.indexOf('\n});') + 1];
    const present = [
      ...text.slice(start, end).matchAll(/^ {2}'?([\w.[\]-]+)'?: \{(?:.*\},|\n(?: {4}.*\n)+ {2}\},)\n/gm),
    ];
    const next = present.find(([, other = '']) => other >= name);
    const at = next ? start + next.index : end;
    text = text.slice(0, at) + line + text.slice(at + (next?.[1] === name ? next[0].length : 0));
  }
  return text;
}

export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? `'${value}'` : String(value);
  const entries = Object.entries(value).filter(([, one]) => one !== undefined);
  return entries.length > 0 ? `{ ${entries.map(([key, one]) => `${key}: ${literal(one)}`).join(', ')} }` : '{}';
}
