import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import tar from 'tar-stream';
import { LogInput } from '../../src/diagnose/input.ts';
import { reportOf } from '../../src/diagnose/report.ts';

export const LOGS = fileURLToPath(new URL('../fixtures/logs/', import.meta.url));

export const composed = (name) => readFileSync(`${LOGS}composed/${name}.log`, 'utf8');

/** The report on a log that is given as text, as bytes, or as a list of chunks. */
export async function diagnosed(content, limits = undefined) {
  const input = new LogInput(limits);
  await input.readStream('log', Readable.from([content].flat().map((chunk) => Buffer.from(chunk))));
  return reportOf(input, 'log', new Date(0));
}

export const failed = ({ checks }) => checks.filter(({ status }) => status === 'fail');
export const failedIds = (report) => failed(report).map(({ id }) => id);

/** A tar archive of `{ name: content }`. */
export function archive(files) {
  const pack = tar.pack();
  for (const [name, content] of Object.entries(files)) pack.entry({ name }, content);
  pack.finalize();
  return buffer(pack);
}

/** The verdict, and the status of each cause. */
export const outcome = ({ verdict, checks }) => [
  verdict,
  ...checks.flatMap(({ findings }) => findings).flatMap(({ status, cause }) => (cause ? `${status} ${cause}` : [])),
];
