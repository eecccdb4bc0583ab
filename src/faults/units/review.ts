import { type Attempt, attempt, type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { kubeletLaunch, kubeletUnit, kubeletVersion, unmodelledKubelet } from '../../facts/kubelet/launch.ts';
import { stage } from '../../facts/kubelet/stage.ts';
import { type Startup, startupOf } from '../../facts/launch/startup.ts';
import { nodeServices } from '../../facts/node/services.ts';
import { requirePivot } from '../../facts/okd/require-pivot.ts';
import type { IgnoredLine } from '../../facts/syntax/unit-file.ts';
import { environmentOf } from '../../facts/systemd/environment.ts';
import type { Unit } from '../../facts/systemd/unit.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Problem } from '../../model/problem.ts';
import { missingAccounts } from './accounts.ts';
import { unmetDependencies } from './dependencies.ts';
import { fatalHardening, neverForks, starvedWatchdog } from './fatal-settings.ts';
import { failingCommands } from './first-commands.ts';
import { kubeletUnitWarnings } from './kubelet-unit.ts';
import { lineFix, loadFailure } from './loading.ts';
import { outputDirectory, sandboxPaths, unmetConditions, workingDirectory } from './paths.ts';
import { thenRestart, type Unmet } from './problem.ts';

const MOST_IGNORED_LINES = 20;
const WRITTEN_AT_JOIN = /^\/var\/lib\/kubelet(?:\/|$)|^\/etc\/kubernetes\/(?!kubelet\.env)/;

export const unitReviews: Fact<Attempt<{ unit: Unit; problems: Problem[] }>[]> = async (context) => {
  const { get } = context;
  const unmodelled = await get(unmodelledKubelet);
  // The other checks skip such a kubelet. This one keeps the verdict from being a pass.
  if (unmodelled) throw new CannotLook(unmodelled);
  const names = await get(nodeServices);
  await get(requirePivot);
  const review = (name: string) => async () => {
    const startup = await get(startupOf(name));
    return { unit: startup.service.unit, problems: await problemsOf(context, startup, names) };
  };
  const reviews = await Promise.all(names.map((name) => get(attempt(review(name)))));
  // A runtime that is not installed is the business of runtime-endpoint.
  return reviews.filter(({ value }) => value?.unit.state !== 'missing' || value.unit.name === names[0]);
};

async function problemsOf(context: FactContext, startup: Startup, reviewed: readonly string[]): Promise<Problem[]> {
  const { host, get } = context;
  const { service } = startup;
  const { name, state } = service.unit;
  const isKubelet = name === (await get(kubeletUnit));
  const failure = state === 'missing' ? missingUnit(service.unit) : loadFailure(startup);
  if (failure && state !== 'found') return [willNotStart(name, isKubelet, failure)];

  const unmet = [
    ...(failure ? [failure] : []),
    ...[workingDirectory, outputDirectory, sandboxPaths].flatMap((find) => find(host, service)),
    ...(await failingCommands(context, service)),
    ...(await unmetConditions(context, service)),
    ...(await missingAccounts(context, service)),
    ...(await unmetDependencies(context, name, reviewed)),
  ];
  const awaitsJoin = (await get(optional(stage))) === 'not-joined';
  const warnings = isKubelet ? await kubeletUnitWarnings(context, service) : [];
  const ignored = [...service.ignored, ...(await get(environmentOf(name))).ignored].slice(0, MOST_IGNORED_LINES);
  return [
    ...unmet
      .filter(({ missing = '' }) => !(awaitsJoin && WRITTEN_AT_JOIN.test(missing)))
      .map((one) => willNotStart(name, isKubelet, one)),
    ...neverForks(startup),
    ...(isKubelet && (await get(optional(kubeletLaunch)))
      ? [...fatalHardening(service), ...starvedWatchdog(startup, await get(optional(kubeletVersion)))]
      : []),
    ...warnings.filter(({ evidence }) => !unmet.some((one) => one.evidence[0] === evidence?.[0])),
    ...ignored.map((line) => ignoredLine(name, line)),
  ];
}

function willNotStart(name: string, isKubelet: boolean, { cause, reason, evidence, fix }: Unmet): Problem {
  const consequence = isKubelet ? '' : ' The kubelet exits without its runtime.';
  const message = `systemd will not start ${name}, because it ${reason}.${consequence}`;
  return { cause, stops: 'kubelet', summary: `${name} ${reason}`, message, evidence, fix: thenRestart(name, fix) };
}

function ignoredLine(name: string, line: IgnoredLine): Problem {
  return {
    cause: 'unit-line-ignored',
    summary: `systemd ignores a line of ${line.source.path}`,
    message: `systemd ignores this line for ${name}: ${line.reason}.`,
    evidence: [line.source],
    fix: thenRestart(name, lineFix(line)),
  };
}

function missingUnit({ name, path, files }: Unit): Unmet {
  return {
    cause: 'unit-missing',
    reason: path ? 'has a unit file that cannot be read, or that links to nothing' : 'has no unit file',
    evidence: [path, ...files.map((file) => file.path)].flatMap((one) => (one ? [{ path: one }] : [])),
    fix: {
      text: "Install the kubelet's package again.",
      alternatives: [`Put its unit at /etc/systemd/system/${name}.`],
    },
  };
}
