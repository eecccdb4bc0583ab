import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { blockingUnits } from '../src/faults/units/blockers.ts';
import { unitReviews } from '../src/faults/units/review.ts';
import { pass } from '../src/model/finding.ts';
import { counted } from '../src/model/text.ts';

export default defineCheck({
  id: 'units',
  title: "systemd can load and start the kubelet's and the runtime's units",
  needs: { reviews: unitReviews, blockingUnits },
  judge: ({ reviews, blockingUnits }) => [
    ...reviews.flatMap(({ value, gap }) => {
      if (gap) return findingForGap(gap);
      const { name, files } = value.unit;
      const evidence = files.map(({ path }) => ({ path }));
      return orElse(value.problems, pass(`${name} loads, with ${counted(files.length - 1, 'drop-in')}`, { evidence }));
    }),
    ...blockingUnits,
  ],
});
