import type { Evidence } from '../../model/evidence.ts';

export interface UnitSetting {
  section: string;
  key: string;
  value: string;
  source: Evidence;
  /** Every physical line, for a value that is continued with backslashes. */
  lines: Evidence[];
}

/** A line that does not do what it seems to. */
export interface IgnoredLine {
  kind:
    | 'no-header'
    | 'bad-header'
    | 'no-setting'
    | 'misplaced'
    | 'too-new'
    | 'bad-value'
    | 'bad-specifier'
    | 'unquoted-space'
    | 'relative-path'
    | 'continued-comment'
    | 'byte-order-mark'
    | 'export'
    | 'bad-name';
  /** As a parser would say it. */
  reason: string;
  source: Evidence;
  /** The setting that is meant. */
  key?: string;
}

export interface UnitFile {
  settings: UnitSetting[];
  ignored: IgnoredLine[];
  /** systemd stops reading the file here. */
  badHeader?: Evidence;
}

/** What older releases of systemd do. Each is asked only where it matters. */
export interface OldSyntax {
  /** The file that `.include` names, where that is followed. */
  include?(path: string): UnitFile | undefined;
  /** Lines are joined before comments are dropped. */
  joinsComments?(): boolean;
}

/** Reads the INI dialect of unit files and of systemd's own config files. */
export function parseUnitFile(path: string, text: string, old: OldSyntax = {}): UnitFile {
  const file: UnitFile = { settings: [], ignored: [] };
  let section: string | undefined;
  for (const { logical, lines } of logicalLines(path, text, old)) {
    const [source = { path }] = lines;
    const equals = logical.indexOf('=');
    const included = logical.startsWith('.include ') && old.include?.(trim(logical.slice('.include '.length)));
    if (included) {
      file.settings = file.settings.concat(included.settings);
      file.ignored = file.ignored.concat(included.ignored);
    } else if (logical.startsWith('[')) {
      if (!logical.endsWith(']')) return { ...file, badHeader: source };
      section = logical.slice(1, -1);
    } else if (section === undefined) {
      if (equals === -1) continue;
      file.ignored.push({ kind: 'no-header', reason: 'it stands before any section header', source });
    } else if (equals < 1 || logical.startsWith('-')) {
      file.ignored.push({ kind: 'no-setting', reason: 'it is no setting', source });
    } else {
      const [key, value] = [trim(logical.slice(0, equals)), trim(logical.slice(equals + 1))];
      file.settings.push({ section, key, value, source, lines });
    }
  }
  return file;
}

function* logicalLines(
  path: string,
  text: string,
  { joinsComments }: OldSyntax,
): Generator<{ logical: string; lines: Evidence[] }> {
  let [joined, lines] = ['', [] as Evidence[]];
  const physicalLines = [...text.replace(/^\uFEFF/, '').split(/\r\n|\n\r|[\r\n\0]/), ''];
  for (const [index, physical] of physicalLines.entries()) {
    const isComment = /^[ \t]*[#;]/.test(physical);
    if (isComment && !((lines.length > 0 || physical.endsWith('\\')) && joinsComments?.())) continue;
    lines.push({ path, line: index + 1, text: physical.trim() });
    if (physical.replaceAll('\\\\', '').endsWith('\\')) {
      joined += `${physical.slice(0, -1)} `;
      continue;
    }
    const logical = trim(joined + physical);
    if (/^[^#;]/.test(logical)) yield { logical, lines };
    [joined, lines] = ['', []];
  }
}

/** JavaScript's own trim also takes no-break spaces and byte order marks, which systemd keeps. */
export function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && ' \t'.includes(text.charAt(start))) start += 1;
  while (end > start && ' \t'.includes(text.charAt(end - 1))) end -= 1;
  return text.slice(start, end);
}
