import t from 'tap';
import { fail } from '../../src/engine/plugins/findings.ts';
import { summarise } from '../../src/fleet/summary.ts';
import { summaryText } from '../../src/fleet/summary-text.ts';
import { pass, skip, unknown } from '../../src/model/finding.ts';
import { buildReport, checkResult } from '../../src/model/report.ts';
import { textReport, typesetter } from '../../src/report/text.ts';

const HEALTHY = [
  checkResult('a', [pass('fine')]),
  checkResult('b', [skip('absent')]),
  checkResult('c', [unknown('hidden')]),
];
const BROKEN = [
  checkResult('d', [fail({ effect: 'pods', summary: 'broken', message: 'broken', fix: 'Mend it.' })]),
  ...HEALTHY,
];
const report = (checks, host = {}) =>
  buildReport({ name: 'n', layout: 'kubeadm', stage: 'joined', ...host }, checks, new Date(0));
const openings = (checks, passes) => textReport(report(checks), { colour: false, passes }).match(/^\w+/gm);

t.same(openings(BROKEN, 'all'), ['fail', 'unknown', 'pass', 'skip', 'FAIL']);
t.same(openings(BROKEN, 'none'), ['fail', 'unknown', 'FAIL'], 'quiet');
t.same(openings(BROKEN, 'folded'), ['fail', 'unknown', '1', 'FAIL'], 'passes fold beside a problem');
t.same(openings(HEALTHY, 'folded'), openings(HEALTHY, 'all'), 'and only then');

t.match(textReport(report(HEALTHY, { kubelet: 'failing' })), 'restart it');
t.notMatch(textReport(report(HEALTHY, { kubelet: 'failing', stage: 'not-joined' })), 'restart it');

const fleet = Array.from({ length: 500 }, (_, index) => ({
  host: `h${index}`,
  report: report(BROKEN, { name: `h${index}` }),
}));
t.match(
  summaryText(summarise(fleet), typesetter({ colour: false })),
  /h19, and 480 more/,
  'a long list of hosts folds',
);
