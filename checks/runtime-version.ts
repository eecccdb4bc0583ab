import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { RUNTIMES } from '../src/facts/runtime/daemon.ts';
import { findingOf } from '../src/facts/runtime/fault.ts';
import { versionReview } from '../src/facts/runtime/versions.ts';
import { pass } from '../src/model/finding.ts';

export default defineCheck({
  id: 'runtime-version',
  title: "the runtime's version fits the kubelet's, and the host's cgroups",
  needs: { review: versionReview },
  judge({ review: { kind, version, kubelet, faults } }) {
    return orElse(
      faults.map((fault) => findingOf(fault)),
      kubelet.gap
        ? findingForGap(kubelet.gap)
        : pass(`${RUNTIMES[kind].title} ${version.text} fits kubelet ${kubelet.value.text}`),
    );
  },
});
