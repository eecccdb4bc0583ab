import { defineCheck } from '../src/facts/check.ts';
import { bootImage } from '../src/facts/okd/boot-image.ts';
import { badPair, RIGHT_IMAGE } from '../src/faults/okd/boot-image.ts';
import { pass, skip } from '../src/model/finding.ts';

export default defineCheck({
  id: 'boot-image',
  title: 'an OKD host was provisioned from an image that is not known to fail with its release',
  needs: { image: bootImage, badPair },
  judge({ image: { name, source, original }, badPair }) {
    if (!original) return skip('the host keeps no note of the image that it first booted');
    if (!badPair) return pass(`${name} has no known fault with this release`, { evidence: [source] });
    // A host's files tell the era of its release and not the exact build, so a match is no proof.
    return {
      cause: badPair.cause ?? 'boot-image-wrong',
      summary: `${name} is known to fail with this kind of release`,
      message: `This host first booted ${name}: ${badPair.symptom}.`,
      evidence: [source],
      fix: `Reprovision from ${badPair.instead ?? RIGHT_IMAGE}.`,
    };
  },
});
