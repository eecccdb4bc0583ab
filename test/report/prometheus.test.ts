import t from 'tap';
import { prometheusReport } from '../../src/report/prometheus.ts';
import { AWKWARD_TEXT, everyStatus } from '../support/reports.ts';

const samples = (text) => text.split('\n').filter((line) => line && !line.startsWith('#'));

t.test('each check has one status at 1, and each cause one series', async (t) => {
  t.same(
    samples(prometheusReport(everyStatus())).filter((line) => !line.endsWith(' 0')),
    [
      'verdict{verdict="fail"} 1',
      'check_status{check="failing",status="fail"} 1',
      'check_status{check="warning",status="warn"} 1',
      'check_status{check="unseen",status="unknown"} 1',
      'check_status{check="passing",status="pass"} 1',
      'check_status{check="skipped",status="skip"} 1',
      'problem_info{check="failing",status="fail",effect="kubelet",summary="plain"} 1',
      'problem_info{check="warning",status="warn",effect="",summary="plain"} 1',
      'would_hold 1',
      'host_info{name="plain",layout="kubespray",stage="joined"} 1',
      'last_run_timestamp_seconds 1767605400',
    ].map((line) => `kubelet_preflight_${line}`),
  );
});

t.test('host text stays inside its label, and is cut to length', async (t) => {
  const lines = samples(prometheusReport(everyStatus(AWKWARD_TEXT + 'x'.repeat(5000))));
  t.equal(lines.length, samples(prometheusReport(everyStatus())).length);
  for (const line of lines) t.match(line, /^\w+(?:\{(?:\w+="(?:[^"\\]|\\["\\]){0,300}",?)+\})? \d+$/);
});
