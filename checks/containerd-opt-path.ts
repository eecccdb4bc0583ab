import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { searchReview } from '../src/faults/runtime/containerd/misplaced.ts';
import { pass, skip } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';

export default defineCheck({
  id: 'containerd-opt-path',
  title: 'containerd will find the shim and the OCI runtime that are installed',
  needs: { review: searchReview },
  judge({ review: { sought, misplaced, path, containerd } }) {
    const needed = sought.filter(({ isDefault }) => isDefault);
    const gaps = needed.flatMap(({ program }) => (program.gap ? [findingForGap(program.gap)] : []));
    const broken = needed.find(({ program }) => program.fault);
    const found = pass(`containerd finds ${listed(needed.map(({ program }) => program.path ?? program.name))}`, {
      message: `containerd searches ${path.join(':')}.`,
      evidence: [
        containerd.optPath.source,
        containerd.launch.path.source,
        ...needed.map(({ setting }) => setting?.source),
      ],
    });
    return orElse(
      [...misplaced, ...gaps],
      broken ? skip(`${broken.program.name} is not installed or cannot run (see binaries)`) : found,
    );
  },
});
