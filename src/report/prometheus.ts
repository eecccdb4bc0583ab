import { STATUSES } from '../model/finding.ts';
import type { Report } from '../model/report.ts';
import { clipped, printable } from '../model/text.ts';

type Sample = [labels: Readonly<Record<string, string>>, value: number | boolean];

const LABEL_LENGTH = 200;

/** For node_exporter's textfile collector. Every status has a series, so that an alert never waits for one to appear. */
export function prometheusReport({ verdict, time, host, checks, gate }: Report): string {
  const problems = checks.flatMap(({ id, findings }) =>
    findings
      .filter(({ status }) => status === 'fail' || status === 'warn')
      .map(
        ({ status, effect = '', summary, cause }): Sample => [
          { check: id, status, effect, summary, ...(cause && { cause }) },
          1,
        ],
      ),
  );
  return [
    gauge(
      'verdict',
      'Is 1 for the worst status of any check.',
      STATUSES.filter((status) => status !== 'skip').map((status) => [{ verdict: status }, status === verdict]),
    ),
    gauge(
      'check_status',
      'Is 1 for the status that the check has.',
      checks.flatMap((check) =>
        STATUSES.map((status): Sample => [{ check: check.id, status }, status === check.status]),
      ),
    ),
    gauge('problem_info', 'One series for each cause of a failure or a warning.', problems),
    gauge('would_hold', 'Is 1 if enforce mode would hold the kubelet.', gate ? [[{}, gate.wouldHold]] : []),
    gauge('host_info', 'The host that was checked.', [
      [{ name: host.name, layout: host.layout, stage: host.stage }, 1],
    ]),
    gauge('last_run_timestamp_seconds', 'When the checks ran.', [[{}, Date.parse(time) / 1000]]),
  ].join('');
}

function gauge(suffix: string, help: string, samples: readonly Sample[]): string {
  if (samples.length === 0) return '';
  const name = `kubelet_preflight_${suffix}`;
  // The collector rejects a series that appears twice.
  const lines = new Set(samples.map(([labels, value]) => `${name}${labelSet(labels)} ${Number(value)}\n`));
  return `# HELP ${name} ${help}\n# TYPE ${name} gauge\n${[...lines].join('')}`;
}

function labelSet(labels: Sample[0]): string {
  const pairs = Object.entries(labels).map(([name, value]) => {
    // A check's id is a file's name, so it is short already, and cutting it could make two checks one.
    const text = printable(name === 'check' ? value : clipped(value, LABEL_LENGTH));
    return `${name}="${text.replace(/[\\"]/g, '\\$&')}"`;
  });
  return pairs.length > 0 ? `{${pairs.join(',')}}` : '';
}
