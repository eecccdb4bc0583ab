import { defineCheck } from '../src/facts/check.ts';
import { optional } from '../src/facts/fact.ts';
import { type BootImage, bootImage } from '../src/facts/okd/boot-image.ts';
import { osDrift } from '../src/facts/okd/os-drift.ts';
import { type Pivot, pivot } from '../src/facts/okd/pivot.ts';
import { pullSecretPath } from '../src/facts/okd/release.ts';
import { type BadPair, badPair } from '../src/faults/okd/boot-image.ts';
import { pivotProblem } from '../src/faults/okd/pivot.ts';
import { CAUSES } from '../src/model/causes/index.ts';
import { type Finding, pass, skip } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';

const [image, pair, drift] = [optional(bootImage), optional(badPair), optional(osDrift)];

export default defineCheck({
  id: 'release-pivot',
  title: "an OKD host has moved from its boot image to the release's OS image, which brings the kubelet",
  needs: { pivot, pullSecret: pullSecretPath, image, pair, drift },
  judge({ pivot, pullSecret, image, pair, drift }) {
    if (pivot.state !== 'done' && pivot.state !== 'not-needed') return unfinished(pivot, pullSecret, image, pair);
    if (!drift) return finished(pivot);
    const message = 'The kubelet starts, but the machine config daemon will mark the node as degraded.';
    return { cause: 'os-image-differs', message, evidence: drift };
  },
});

function finished({ state, kubelet, host, mechanism, deployments: { booted } }: Pivot): Finding {
  const evidence = [booted?.source, kubelet.present ? { path: kubelet.program } : undefined];
  if (state === 'not-needed') {
    if (!kubelet.present) return skip(`no pivot brings ${kubelet.program} to this host (see binaries)`);
    return pass(`not needed: the boot image has ${kubelet.program}`, { evidence });
  }
  if (booted?.kind === 'release') return pass("done: the host has booted the release's OS image", { evidence });
  if (mechanism.era === 'node-image') return pass("done: /usr holds the release's node image", { evidence });
  return pass(`done: the ${host.live ? 'live system' : 'booted image'} has the node's packages`, { evidence });
}

function unfinished(pivot: Pivot, pullSecret: string, image?: BootImage, pair?: BadPair): Problem {
  const { state, kubelet, step, stamp, deployments, mechanism } = pivot;
  const problem = pivotProblem(pivot, pullSecret);
  const consequence = kubelet.present
    ? "The kubelet starts only after the node's first-boot OS update."
    : `The kubelet cannot start: ${kubelet.program} does not exist, and comes only with the release's OS image.`;
  const isExplained = pivot.failure || CAUSES[problem.cause].check === 'boot-image';
  const suspect = pair && !isExplained ? ` The boot image is a suspect: ${pair.symptom}.` : '';
  // RHCOS has a kubelet from the start, and its first boot is only a delay unless it goes wrong.
  const onlyDelayed = kubelet.present && state !== 'failed' && !step?.error;
  return {
    ...problem,
    stops: onlyDelayed ? undefined : 'kubelet',
    message: `${consequence} ${problem.message}${suspect}`,
    evidence: [
      step?.evidence,
      ...(pivot.evidence ?? []),
      stamp,
      kubelet.source,
      mechanism.source,
      deployments.booted?.source,
    ],
    observed: `${state.replace('-', ' ')}${image ? `, on ${image.name}` : ''}`,
    expected: `the release's OS image, with ${kubelet.program}`,
    transient: state !== 'failed' || undefined,
  };
}
