import { factContext, optional } from '../facts/fact.ts';
import { headStart } from '../facts/node/head-start.ts';
import { nodeOverview } from '../facts/node/overview.ts';
import type { Report } from '../model/report.ts';
import type { Settings } from '../model/settings.ts';
import { parseVersion } from '../model/version.ts';
import { type Run, runChecks } from './run.ts';

/** Versions that between them read every file that any version reads. */
const ERAS: readonly Readonly<Record<string, string>>[] = [
  { kubelet: '1.15', containerd: '1.4', crio: '1.18', docker: '18.9', 'cri-dockerd': '0.2' },
  { kubelet: '1.23', containerd: '1.6', crio: '1.23', docker: '20.10' },
  { kubelet: '1.25', containerd: '1.6', crio: '1.25', 'cri-dockerd': '0.3' },
  { kubelet: '1.29', containerd: '1.7', crio: '1.29' },
  { kubelet: '1.32', containerd: '2.0', crio: '1.32' },
  { kubelet: '1.35', containerd: '2.2', crio: '1.35', docker: '29.0', 'cri-dockerd': '0.4' },
];

/**
 * Asks the host all that a later check could want to know, also one that assumes other versions, or none. Gives each
 * report, or `only` one of them.
 */
export async function* survey(run: Run, only?: number): AsyncGenerator<Report> {
  const own = run.settings.assume;
  const eras = ERAS.map((era) =>
    Object.fromEntries(Object.entries(era).map(([name, text]) => [name, parseVersion(text)])),
  );
  const assumptions: Settings['assume'][] = [own, {}, ...eras, ...eras.map(({ kubelet }) => ({ ...own, kubelet }))];
  // A run stops the programs that it started and did not need, which would spoil their answers for the next.
  await factContext(run.openHost(run.signal), { ...run.settings, assume: {} }).get(optional(headStart));
  for (const assume of assumptions.filter((_, index) => index === (only ?? index)))
    yield await runChecks({ ...run, settings: { ...run.settings, trial: false, only: [], skip: [], assume } });
  if (only === undefined) await factContext(run.openHost(run.signal), run.settings).get(nodeOverview);
}
