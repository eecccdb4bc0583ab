import type { Fact } from '../../facts/fact.ts';
import { bootImage } from '../../facts/okd/boot-image.ts';
import { imageKubelet } from '../../facts/okd/brought-by-pivot.ts';
import { type Era, mechanism } from '../../facts/okd/mechanism.ts';
import { releaseImage } from '../../facts/okd/release.ts';
import type { CauseId } from '../../model/causes/index.ts';

export const RIGHT_IMAGE = 'the boot image that `openshift-install coreos print-stream-json` names';

/** A range of Fedora CoreOS builds that is known to fail with some releases. */
export interface BadPair {
  /** Builds compare by Fedora release, then date. Both ends are included. */
  from?: string;
  to?: string;
  eras: readonly Era[];
  imageTag?: RegExp;
  /** Matches the release image, where only its tag tells the release from its neighbours. */
  release?: RegExp;
  /** Completes "With this release, ...". */
  symptom: string;
  /** Where a log can show the same. */
  cause?: CauseId;
  instead?: string;
  /** The fault lies in the other machines' first boot, so a host that has its kubelet has not disproved it. */
  hitsMasters?: boolean;
}

const BAD_PAIRS: readonly BadPair[] = [
  {
    from: '33.20201201',
    to: '33.20201201',
    eras: ['download-script', 'first-boot'],
    symptom: 'OKD 4.6 leaves /etc/resolv.conf a link to nothing, and no name resolves',
    instead: 'Fedora CoreOS 32',
  },
  {
    from: '33.20210301',
    to: '34.20210529',
    eras: ['download-script'],
    cause: 'boot-image-podman-broken',
    symptom: 'its podman cannot extract the OS image of the OKD 4.7 builds from February to June 2021',
    instead: 'Fedora CoreOS 33.20210217.3.0',
  },
  {
    from: '34.20210904',
    to: '34.20210904',
    eras: ['download-script'],
    symptom: 'masters of OKD 4.7 have been reported to come up without a name server',
    instead: 'Fedora CoreOS 34.20210626.3.1',
    hitsMasters: true,
  },
  {
    from: '35',
    eras: ['pivot-unit'],
    release: /:4\.9\.\d/,
    symptom: 'masters of OKD 4.9 have been reported never to fetch their config',
    instead: 'Fedora CoreOS 34',
    hitsMasters: true,
  },
  {
    to: '34.99999999',
    eras: ['pivot-unit'],
    imageTag: /coreos/,
    cause: 'boot-image-too-old',
    symptom: 'its rpm-ostree is too old to rebase to a container image',
  },
  {
    from: '40',
    eras: ['pivot-unit'],
    imageTag: /stream-coreos/,
    cause: 'boot-image-too-new',
    symptom: "its /boot has the ext4 feature orphan_file, which CentOS Stream CoreOS 9's fsck refuses (FEATURE_C12)",
  },
  {
    eras: ['node-image'],
    cause: 'boot-image-foreign-ref',
    symptom: 'node-image-pull.service expects CentOS Stream CoreOS or RHCOS, not Fedora CoreOS',
  },
  { eras: ['none'], symptom: 'the Ignition config expects RHCOS, and nothing brings a kubelet to Fedora CoreOS' },
];

export const badPair: Fact<BadPair | undefined> = async ({ get }) => {
  const { fedoraBuild: build } = await get(bootImage);
  if (!build) return undefined;
  const [{ era, imageTag = '' }, { present }, release] = await Promise.all([
    get(mechanism),
    get(imageKubelet),
    get(releaseImage),
  ]);
  const fits = (pair: BadPair): boolean =>
    pair.eras.includes(era) &&
    rank(build) >= rank(pair.from ?? '0') &&
    rank(build) <= rank(pair.to ?? '999') &&
    (pair.imageTag?.test(imageTag) ?? true) &&
    (pair.release?.test(release?.value ?? '') ?? true) &&
    (present === false || Boolean(pair.hitsMasters));
  return BAD_PAIRS.find(fits);
};

function rank(build: string): number {
  const [release = 0, date = 0] = build.split('.').map(Number);
  return release * 1e8 + date;
}
