import pLimit from 'p-limit';
import t from 'tap';
import { KUBELET_VERSIONS } from '../harness/index.ts';
import { containerChanges } from './changes.ts';
import { describeTrial, meetsRequirements, score } from './score.ts';
import { tryInContainer } from './trial.ts';

const STRIDE = 3;

t.test('the agent predicts what every third change does to a real node', async (t) => {
  const limit = pLimit(4);
  const trials = await Promise.all(
    containerChanges
      .filter((_, index) => index % STRIDE === 0)
      .map((change, index) => limit(tryInContainer, change, KUBELET_VERSIONS[index % KUBELET_VERSIONS.length])),
  );
  for (const trial of trials) t.comment(describeTrial(trial));
  const result = score(trials, 'gate');
  t.ok(result.harmless > trials.length / 4 && result.harmless < (trials.length * 3) / 4, 'both outcomes are common');
  t.ok(meetsRequirements(trials), 'no false fail, and 98% agreement', result);
});
