import { defineCheck, findingForGap, type Outcome, orElse } from '../src/facts/check.ts';
import { attempt, unlessOldSnapshot } from '../src/facts/fact.ts';
import { networkUnits } from '../src/facts/okd/network.ts';
import { bridgeProblems, hintProblems, stateProblems, waitProblems } from '../src/faults/okd/network.ts';
import { pass } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';

const needs = {
  units: unlessOldSnapshot(networkUnits),
  hint: attempt(unlessOldSnapshot(hintProblems)),
  bridge: attempt(unlessOldSnapshot(bridgeProblems)),
  state: attempt(unlessOldSnapshot(stateProblems)),
  wait: attempt(unlessOldSnapshot(waitProblems)),
};

export default defineCheck({
  id: 'node-network',
  title: "the units that set up an OKD node's address and bridge can use their files",
  needs,
  judge: ({ units, ...parts }) =>
    orElse(
      Object.values(parts).flatMap(({ value, gap }): Outcome[] => (gap ? [findingForGap(gap)] : value)),
      pass(`no fault in the files of ${listed(units)}`),
    ),
});
