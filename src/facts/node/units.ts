import type { Problem } from '../../model/finding.ts';
import { type Attempt, attempt, type Fact, type FactContext, optional } from '../fact.ts';
import { KUBELET_UNIT, kubeletLaunch, kubeletVersion } from '../kubelet/launch.ts';
import { stage } from '../kubelet/stage.ts';
import { startupOf } from '../launch/startup.ts';
import { requirePivot } from '../okd/require-pivot.ts';
import type { IgnoredLine } from '../syntax/unit-file.ts';
import { accountRefusals } from '../systemd/accounts.ts';
import { environmentOf } from '../systemd/environment.ts';
import { failingCommands } from '../systemd/first-commands.ts';
import { failingRequirements } from '../systemd/required-services.ts';
import {
  conditionRefusals,
  dependencyRefusals,
  folderRefusals,
  mountRefusals,
  outputRefusals,
} from '../systemd/requirements.ts';
import { sandboxRefusals } from '../systemd/sandbox.ts';
import type { Refusal } from '../systemd/service.ts';
import type { Unit } from '../systemd/unit.ts';
import { fatalHardening } from './hardening.ts';
import { nodeServices } from './services.ts';
import { neverForks, starvedWatchdog } from './supervision.ts';
import { kubeletUnitDoubts } from './unit-doubts.ts';

const MOST_IGNORED_LINES = 20;

export interface UnitReview {
  name: string;
  files: string[];
  refusals: Refusal[];
  /** systemd starts it, and it does not stay up. */
  fatal: Problem[];
  /** It starts, but something is amiss. */
  doubts: Problem[];
  ignored: IgnoredLine[];
}

export const unitReviews: Fact<Attempt<UnitReview>[]> = async (context) => {
  const names = await context.get(nodeServices);
  await context.get(requirePivot);
  const reviews = await Promise.all(names.map((name) => context.get(attempt(() => review(context, name, names)))));
  // A runtime that is not installed is the business of runtime-endpoint.
  return reviews.filter(({ value }) => value === undefined || value.files.length > 0 || value.refusals.length > 0);
};

async function review(context: FactContext, name: string, reviewed: readonly string[]): Promise<UnitReview> {
  const { get } = context;
  const startup = await get(startupOf(name));
  const { service, refusal } = startup;
  const { unit } = service;
  const isKubelet = name === KUBELET_UNIT;
  const blank = { name, files: [], refusals: [], fatal: [], doubts: [], ignored: [] };
  if (unit.state === 'missing') return { ...blank, refusals: isKubelet ? [missingUnit(unit)] : [] };
  if (unit.state === 'masked') return { ...blank, refusals: refusal ? [refusal] : [] };

  const unmet = [
    ...(refusal ? [refusal] : []),
    ...folderRefusals(context.host, service),
    ...outputRefusals(context.host, service),
    ...sandboxRefusals(context.host, service),
    ...(await mountRefusals(context, name)),
    ...(await failingCommands(context, service)),
    ...(await conditionRefusals(context, service)),
    ...(await accountRefusals(context, service)),
  ];
  const current = await get(optional(stage));
  const awaitsKubeadm = (one: Refusal): boolean =>
    current === 'not-joined' && /\/var\/lib\/kubelet|\/etc\/kubernetes\/(?!kubelet\.env)/.test(one.reason);
  const doubts = isKubelet ? await kubeletUnitDoubts(context, service) : [];
  return {
    name,
    files: unit.files.map(({ path }) => path),
    refusals: [
      ...unmet.filter((one) => !awaitsKubeadm(one)),
      ...(await dependencyRefusals(context, name, reviewed)),
      ...(await failingRequirements(context, name, reviewed)),
    ],
    fatal: [
      ...neverForks(startup),
      ...(isKubelet && (await get(optional(kubeletLaunch)))
        ? [...fatalHardening(service), ...starvedWatchdog(startup, await get(optional(kubeletVersion)))]
        : []),
    ],
    doubts: doubts.filter(({ evidence }) => !unmet.some((one) => one.evidence[0] === evidence?.[0])),
    ignored: [...service.ignored, ...(await get(environmentOf(name))).ignored].slice(0, MOST_IGNORED_LINES),
  };
}

function missingUnit({ name, path, files }: Unit): Refusal {
  return {
    reason: path ? 'has a unit file that cannot be read, or that links to nothing' : 'has no unit file',
    evidence: [path, ...files.map((file) => file.path)].flatMap((one) => (one ? [{ path: one }] : [])),
    fix: `Install the kubelet's package again, or put its unit at /etc/systemd/system/${name}.`,
  };
}
