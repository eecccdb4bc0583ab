import { defineCheck, findingForGap, type Outcome } from '../src/facts/check.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import { type BootImage, bootImage } from '../src/facts/okd/boot-image.ts';
import { type LiveInstaller, liveInstaller } from '../src/facts/okd/live-system.ts';
import { type BadPair, badPair, RIGHT_IMAGE } from '../src/faults/okd/boot-image.ts';
import { pass, skip } from '../src/model/finding.ts';

const needs = { image: attempt(bootImage), pair: attempt(badPair), installer: optional(liveInstaller) };

export default defineCheck({
  id: 'boot-image',
  title: 'an OKD host was provisioned from an image that is not known to fail with its release',
  needs,
  judge({ image, pair, installer }) {
    const gap = image.gap ?? pair.gap;
    const live = installer ? [judgeLiveSystem(installer)] : [];
    return [...live, image.value && !gap ? judgeImage(image.value, pair.value) : findingForGap(gap)];
  },
});

function judgeLiveSystem({ kind, evidence, installed }: LiveInstaller): Outcome {
  if (!installed) {
    return pass(`the live system of the ${kind} install, which becomes a node once it is written to disk`, {
      evidence,
    });
  }
  const message = `This is the live system of the ${kind} install, and a disk has CoreOS's partitions. A host that boots the ISO again after it was installed never becomes a node, and the install waits or starts over.`;
  return { cause: 'live-iso-over-installed-disk', message, evidence: [...evidence, ...installed] };
}

function judgeImage({ name, source, original }: BootImage, badPair?: BadPair): Outcome {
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
}
