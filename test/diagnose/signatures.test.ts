import { readFileSync } from 'node:fs';
import t from 'tap';
import { parse } from 'yaml';
import { builtInChecks } from '../../checks/index.ts';
import { LOG_ID } from '../../src/diagnose/findings.ts';
import { SIGNATURES } from '../../src/diagnose/signatures/index.ts';
import { CAUSES } from '../../src/model/causes/index.ts';
import { diagnosed, failed, failedIds, LOGS } from '../support/logs.ts';

for (const folder of ['composed', 'captured']) {
  const rows = readFileSync(`${LOGS}${folder}/expected.tsv`, 'utf8').split('\n').slice(1).filter(Boolean);
  for (const [file, verdict, quote, check] of rows.map((row) => row.split('\t'))) {
    t.test(`${folder}/${file}`, async (t) => {
      const report = await diagnosed(readFileSync(`${LOGS}${folder}/${file}`));
      t.equal(report.verdict, verdict);
      if (verdict === 'pass') return;
      t.match(failed(report), { length: 1, 0: { id: check ?? String, findings: [{ fix: String, count: Number }] } });
      t.match(
        failed(report)[0]
          .findings[0].evidence.map(({ text }) => text)
          .join('\n'),
        quote,
      );
    });
  }
}

for (const row of readFileSync(`${LOGS}field/expected.tsv`, 'utf8').split('\n').slice(1).filter(Boolean)) {
  const [file, verdict, quote] = row.split('\t');
  t.test(`field/${file}`, async (t) => {
    const report = await diagnosed(readFileSync(`${LOGS}field/${file}`));
    t.equal(report.verdict, verdict);
    if (verdict === 'pass') return;
    const found = report.checks.filter(({ status }) => status === verdict);
    t.equal(found.length, 1);
    t.match(found[0].findings[0].evidence.map(({ text }) => text).join('\n'), quote);
  });
}

for (const [id, lines] of Object.entries(parse(readFileSync(`${LOGS}lines.yaml`, 'utf8')))) {
  t.test(`lines of ${id}`, async (t) => {
    for (const line of lines)
      t.same(failedIds(await diagnosed(`${line}\n`.repeat(3))), id === 'none' ? [] : [id], line);
  });
}

t.test('excerpts', async (t) => {
  const excerpts = readFileSync(`${LOGS}excerpts.txt`, 'utf8').split(/^=== /m).slice(1);
  for (const [, id, title, log] of excerpts.map((excerpt) => /^(\S+): (.*)\n([\s\S]*)/.exec(excerpt)))
    t.same(failedIds(await diagnosed(log)), id === 'none' ? [] : [id], title);
});

t.test('every cause names a check that exists, and has an id of its own', async (t) => {
  const ids = new Set([LOG_ID, ...builtInChecks.map(({ id }) => id)]);
  t.same(
    Object.entries(CAUSES).filter(([id, { check }]) => ids.has(id) || !ids.has(check)),
    [],
  );
});

t.test('a text that names a subject has a pattern that captures one', async (t) => {
  const captures = (pattern) => new RegExp(`${pattern?.source}|`).exec('').length > 1;
  t.same(
    SIGNATURES.filter(({ summary, also }) => summary?.includes('%s') && !captures(also)),
    [],
  );
});

t.test('phrases are ASCII without backslashes, and fit the automaton', async (t) => {
  const phrases = SIGNATURES.flatMap(({ says }) => says).join('');
  t.notMatch(phrases, /[^ -~]|\\/);
  t.ok(phrases.length < 2 ** 16 - 100);
});
