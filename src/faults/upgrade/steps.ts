import { type Fact, optional } from '../../facts/fact.ts';
import { installers } from '../../facts/installer/index.ts';
import { stage } from '../../facts/kubelet/stage.ts';
import type { Problem } from '../../model/problem.ts';
import { kubeletChange } from './changes.ts';

/** A warning, since the node may well start: what is skipped is the installer's tidying up for each release. */
export const skippedReleases: Fact<Problem[]> = async ({ get }) => {
  const change = await get(kubeletChange);
  if (!change || (await get(optional(stage))) === 'not-joined') return [];
  const { from, to } = change;
  const { by, mostMinors } = (await get(installers)).find(({ upgrading }) => upgrading)?.upgrading ?? {};
  if (!mostMinors || from.major !== to.major || to.minor - from.minor <= mostMinors) return [];
  const most = mostMinors === 1 ? 'one' : `at most ${mostMinors}`;
  return [
    {
      cause: 'upgrade-skips-releases',
      message: `From kubelet ${from.text} to ${to.text} is ${to.minor - from.minor} minor releases, and ${by} supports ${most} at a time. This report is of the node after all the steps.`,
      fix: `Upgrade to 1.${from.minor + 1} first, and check before each step: --assume kubelet=${from.text}..1.${from.minor + 1}.0.`,
    },
  ];
};
