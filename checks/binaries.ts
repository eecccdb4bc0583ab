import { posix } from 'node:path';
import { defineCheck, findingForGap } from '../src/facts/check.ts';
import { programProblems } from '../src/faults/binaries/problems.ts';
import { programReviews } from '../src/faults/binaries/reviews.ts';
import { pass, skip } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';

export default defineCheck({
  id: 'binaries',
  title: 'every program that the kubelet and the runtime need is installed and can run',
  needs: { reviews: programReviews, problems: programProblems },
  judge({ reviews, problems }) {
    const healthy = reviews.flatMap(({ value }) => (value && !value.fault ? [value] : []));
    const names = [...new Set(healthy.map(({ program }) => posix.basename(program.name)))];
    const evidence = healthy.map(({ program }) => ({ path: program.path ?? program.name }));
    return [
      ...problems,
      ...reviews.flatMap(({ gap }) => (gap ? [findingForGap(gap)] : [])),
      names.length > 0
        ? pass(`${listed(names)} can run`, { evidence })
        : skip('the units name no program that loads (see units)'),
    ];
  },
});
