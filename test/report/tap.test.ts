import fc from 'fast-check';
import t from 'tap';
import { Parser } from 'tap-parser';
import { printable } from '../../src/model/text.ts';
import { tapReport } from '../../src/report/tap.ts';
import { AWKWARD_TEXT, everyStatus, reportOf } from '../support/reports.ts';

function read(tap) {
  const events = Parser.parse(tap, { strict: true });
  const all = (kind) => events.filter(([name]) => name === kind).map(([, value]) => value);
  return {
    points: all('assert'),
    result: all('complete')[0],
    strays: [...all('extra'), ...all('child'), ...all('bailout')],
  };
}

const outcomes = ({ points }) => points.map(({ ok, skip, todo }) => (skip || todo ? 'skip' : ok ? 'ok' : 'not ok'));

t.test('only a failure is not ok, and what was not seen is skipped', async (t) => {
  const tap = read(tapReport(everyStatus()));
  t.same(outcomes(tap), ['not ok', 'ok', 'skip', 'ok', 'skip']);
  t.same(
    tap.points.map(({ name, skip }) => (skip ? `${name} (${skip})` : name)),
    ['failing: plain', 'warning: warn: plain', 'unseen (unknown: plain)', 'passing: plain', 'skipped (plain)'],
  );
  t.match(tap.points[0].diag.findings[0], {
    effect: 'kubelet',
    fix: 'plain',
    evidence: [{ path: '/etc/plain', line: 7 }],
  });
  t.match(tap.result, { ok: false, count: 5, fail: 1 });
});

t.test('under --strict, warnings and unknowns are not ok', async (t) => {
  t.same(outcomes(read(tapReport(everyStatus(), undefined, true))), ['not ok', 'not ok', 'not ok', 'ok', 'skip']);
});

t.test('a report without checks is an empty plan', async (t) => {
  t.match(read(tapReport(reportOf({ name: 'n' }, {}))).result, { ok: true, count: 0 });
});

t.test('host text changes no outcome, and comes back as text', async (t) => {
  const pieces = fc.constantFrom(
    '#',
    ' # TODO',
    ' # SKIP',
    ' # time=1s',
    '\\',
    '{',
    '\n',
    '\r',
    '...',
    ' ',
    'x',
    '"',
    '\u2028',
  );
  const texts = fc.sample(fc.array(pieces, { minLength: 1 }), { seed: 6, numRuns: 200 }).map((parts) => parts.join(''));
  for (const text of [AWKWARD_TEXT, ...texts]) {
    const tap = read(tapReport(everyStatus(text)));
    const seen = [outcomes(tap), tap.strays, tap.points[0].diag.findings[0].message];
    t.same(seen, [['not ok', 'ok', 'skip', 'ok', 'skip'], [], printable(text)]);
  }
});
