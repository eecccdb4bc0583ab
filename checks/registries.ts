import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { pauseImageFaults } from '../src/faults/pause-image/index.ts';
import { asRunning, registryReview } from '../src/faults/runtime/index.ts';
import { pass } from '../src/model/finding.ts';
import { counted } from '../src/model/text.ts';

export default defineCheck({
  id: 'registries',
  title: 'the runtime can use its registry settings and signature policy',
  needs: { review: registryReview, asRunning, pauseImageFaults },
  judge({ review: { files, faults, gaps = [] }, asRunning, pauseImageFaults }) {
    const observed =
      files.length > 0
        ? `the runtime accepts ${counted(files.length, 'registry file')}`
        : 'no registry has a file of its own';
    return orElse(
      [
        ...faults.map(asRunning),
        ...(faults.some(({ stops }) => stops) ? [] : pauseImageFaults),
        ...gaps.map(findingForGap),
      ],
      pass(observed, { evidence: files.slice(0, 20).map((path) => ({ path })) }),
    );
  },
});
