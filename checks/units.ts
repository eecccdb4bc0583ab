import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { type UnitReview, unitReviews } from '../src/facts/node/units.ts';
import { type Finding, fail, pass, warn } from '../src/model/finding.ts';
import { counted } from '../src/model/text.ts';

const RELOAD = 'systemctl daemon-reload';

export default defineCheck({
  id: 'units',
  title: "systemd can load and start the kubelet's and the runtime's units",
  needs: { reviews: unitReviews },
  judge: ({ reviews }) =>
    reviews.flatMap((review) => (review.gap ? [findingForGap(review.gap)] : judgeUnit(review.value))),
});

function judgeUnit({ name, files, refusals, fatal, ignored, doubts }: UnitReview): readonly Finding[] {
  const consequence = name === 'kubelet.service' ? '' : ' The kubelet exits without its runtime.';
  const findings = [
    ...refusals.map(({ reason, evidence, fix, commands }) =>
      fail({
        effect: 'kubelet',
        summary: `${name} ${reason}`,
        message: `systemd will not start ${name}, because it ${reason}.${consequence}`,
        evidence,
        fix: commands ? fix : `${fix} Then run ${RELOAD}.`,
        commands,
      }),
    ),
    ...fatal.map((problem) => fail({ ...problem, effect: 'kubelet' })),
    ...doubts.map(warn),
    ...ignored.map(({ reason, fix, source }) =>
      warn({
        summary: `systemd ignores a line of ${source.path}`,
        message: `systemd ignores this line for ${name}: ${reason}.`,
        evidence: [source],
        // systemd reads environment files anew at each start.
        fix: `${fix} Then ${source.path.includes('/systemd/') ? `run ${RELOAD}` : `restart ${name}`}.`,
      }),
    ),
  ];
  return orElse(
    findings,
    pass(`${name} loads, with ${counted(files.length - 1, 'drop-in')}`, { evidence: files.map((path) => ({ path })) }),
  );
}
