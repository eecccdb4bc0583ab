import { defineCheck, orElse } from '../src/facts/check.ts';
import { configReview } from '../src/facts/runtime/config-review.ts';
import { judgeFault } from '../src/facts/runtime/consequences.ts';
import { runtimeOverview } from '../src/facts/runtime/overview.ts';
import { pass, unknown } from '../src/model/finding.ts';
import { counted } from '../src/model/text.ts';

export default defineCheck({
  id: 'runtime-config',
  title: 'the runtime accepts its config, and reads all of it',
  needs: { review: configReview, overview: runtimeOverview, judgeFault },
  judge({ review: { faults, undecided }, overview: { configFiles }, judgeFault }) {
    const doubts = undecided.map(({ summary, message, evidence }) =>
      unknown(`on some releases ${summary}: give the version with --assume containerd=VERSION`, { message, evidence }),
    );
    const [first, ...others] = configFiles;
    const more = others.length > 0 ? ` and ${counted(others.length, 'more file')}` : '';
    const observed = first
      ? `the runtime accepts ${first}${more}`
      : 'the runtime has no config file, and uses its defaults';
    return orElse(
      [...faults.map(judgeFault), ...doubts],
      pass(observed, { evidence: configFiles.slice(0, 20).map((path) => ({ path })) }),
    );
  },
});
