import pLimit from 'p-limit';
import type { Test } from 'tap';
import { KUBELET_VERSIONS } from '../harness/index.ts';
import type { Change } from './changes.ts';
import { describeTrial, meetsRequirements, score } from './score.ts';
import { tryInContainer } from './trial.ts';

/** Tries one in `stride` of the changes, each on one kubelet, and holds the agent to the suite's requirements. */
export async function testShare(t: Test, changes: Change[], stride: number): Promise<void> {
  const limit = pLimit(4);
  const trials = await Promise.all(
    changes
      .filter((_, index) => index % stride === 0)
      .map((change, index) => limit(tryInContainer, change, KUBELET_VERSIONS[index % KUBELET_VERSIONS.length])),
  );
  for (const trial of trials) t.comment(describeTrial(trial));
  const result = score(trials, 'gate');
  t.ok(result.harmless > trials.length / 4 && result.harmless < (trials.length * 3) / 4, 'both outcomes are common');
  t.ok(meetsRequirements(trials), 'no false fail, and 98% agreement', result);
}
