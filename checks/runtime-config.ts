import { defineCheck, orElse } from '../src/facts/check.ts';
import { runtimeOverview } from '../src/facts/runtime/overview.ts';
import { runtime } from '../src/facts/runtime/selection.ts';
import { asRunning, configReview } from '../src/faults/runtime/index.ts';
import { pass, unknown } from '../src/model/finding.ts';
import { summaryOf } from '../src/model/problem.ts';
import { counted } from '../src/model/text.ts';

export default defineCheck({
  id: 'runtime-config',
  title: 'the runtime accepts its config, and reads all of it',
  needs: { review: configReview, overview: runtimeOverview, asRunning, runtime },
  judge({ runtime: { kind }, review: { faults, undecided = [] }, overview: { configFiles }, asRunning }) {
    const open = undecided.map(({ message, evidence, ...fault }) =>
      unknown(`on some releases ${summaryOf(fault)}: give the version with --assume ${kind}=VERSION`, {
        message,
        evidence,
      }),
    );
    const [first, ...others] = configFiles;
    const more = others.length > 0 ? ` and ${counted(others.length, 'more file')}` : '';
    const observed = first
      ? `the runtime accepts ${first}${more}`
      : 'the runtime has no config file, and uses its defaults';
    return orElse(
      [...faults.map(asRunning), ...open],
      pass(observed, { evidence: configFiles.slice(0, 20).map((path) => ({ path })) }),
    );
  },
});
