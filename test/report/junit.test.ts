import t from 'tap';
import { junitReport } from '../../src/report/junit.ts';
import { AWKWARD_TEXT, everyStatus } from '../support/reports.ts';

const elements = (xml) => [...xml.matchAll(/<(failure|error|skipped|system-out)\b/g)].map(([, name]) => name);

t.test('each check is a test case, and the totals agree with them', async (t) => {
  const xml = junitReport(everyStatus());
  t.same(elements(xml), ['failure', 'system-out', 'skipped', 'system-out', 'skipped']);
  t.match(xml, 'timestamp="2026-01-05T09:30:00" tests="5" failures="1" errors="0" skipped="2"');
  t.match(xml, 'fail: plain\nat: /etc/plain:7: plain\nobserved: plain\nfix: plain\nrun: plain');
});

t.test('under --strict, a warning is a failure and an unknown is an error', async (t) => {
  const xml = junitReport(everyStatus(), undefined, true);
  t.same(elements(xml), ['failure', 'failure', 'error', 'system-out', 'skipped']);
  t.match(xml, 'tests="5" failures="2" errors="1" skipped="1"');
});

t.test('host text adds no markup, and no character that XML forbids', async (t) => {
  const markup = (xml) => xml.replace(/[^<>"]/g, '');
  const xml = junitReport(everyStatus(AWKWARD_TEXT));
  t.equal(markup(xml), markup(junitReport(everyStatus())));
  t.notMatch(xml, /[^\n -\ud7ff\ue000-\ufffd]/);
});
