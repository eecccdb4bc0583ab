import { type Files, ifCaptured } from '../../host/host.ts';
import { NotCaptured } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';

/** A file in /proc or /sys that every Linux has. Where it is absent, it was left out of a copy. */
export function kernelFile(files: Files, path: string): string {
  const { text } = files.read(path);
  if (text === undefined) throw new NotCaptured(`${path} was not captured`);
  return text;
}

export type Line = Required<Evidence>;

/** The trimmed lines that are neither blank nor a comment. */
export function linesOf(path: string, text: string | undefined): Line[] {
  return (text ?? '')
    .split('\n')
    .map((line, index) => ({ path, line: index + 1, text: line.trim() }))
    .filter((line) => /^[^#;]/.test(line.text));
}

/** The lines of a file that need not exist, or have been captured. */
export function optionalLines(files: Files, path: string): Line[] {
  return linesOf(
    path,
    ifCaptured(() => files.read(path).text),
  );
}

/** The words of the running kernel's command line that match. */
export function kernelArguments(files: Files, pattern: RegExp): Required<Omit<Evidence, 'line'>>[] {
  const words = optionalLines(files, '/proc/cmdline').flatMap(({ text }) => text.split(/\s+/));
  return words.filter((word) => pattern.test(word)).map((text) => ({ path: '/proc/cmdline', text }));
}
