import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { RUNTIMES } from '../src/facts/runtime/index.ts';
import { versionReview } from '../src/faults/runtime/versions.ts';
import { pass } from '../src/model/finding.ts';

export default defineCheck({
  id: 'runtime-version',
  title: "the runtime's version fits the kubelet's, and the host's cgroups",
  needs: { review: versionReview },
  judge({ review: { kind, version, kubelet, faults } }) {
    return orElse(
      faults,
      kubelet.gap
        ? findingForGap(kubelet.gap)
        : pass(`${RUNTIMES[kind].title} ${version.text} fits kubelet ${kubelet.value.text}`),
    );
  },
});
