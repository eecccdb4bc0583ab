import { type Evidence, locator } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { readOsRelease } from '../system/os-release.ts';
import { arrival } from './brought-by-pivot.ts';
import { textOf } from './files.ts';
import { type Era, mechanism } from './mechanism.ts';
import { releaseImage } from './release.ts';
import { okdHost } from './role.ts';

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
    symptom: 'its rpm-ostree is too old to rebase to a container image',
  },
  {
    from: '40',
    eras: ['pivot-unit'],
    imageTag: /stream-coreos/,
    symptom: "its /boot has the ext4 feature orphan_file, which CentOS Stream CoreOS 9's fsck refuses (FEATURE_C12)",
  },
  { eras: ['node-image'], symptom: 'node-image-pull.service expects CentOS Stream CoreOS or RHCOS, not Fedora CoreOS' },
  { eras: ['none'], symptom: 'the Ignition config expects RHCOS, and nothing brings a kubelet to Fedora CoreOS' },
];

export interface BootImage {
  /** As in "Fedora CoreOS 37.20230218.3.0". */
  name: string;
  source: Evidence;
  /** False where the host has moved on, and keeps no note of the image that it started from. */
  original: boolean;
  badPair?: BadPair;
}

const ALEPH = '/sysroot/.coreos-aleph-version.json';
/** OKD's own builds read 47.34.202106191111-0. */
const FCOS_BUILD = /^\d{2}\.20\d{6}\.\d+\.\d+$/;

export const bootImage: Fact<BootImage> = async ({ host, get }) => {
  await get(okdHost);
  const [{ era, imageTag = '' }, { hasNodePackages, present }, release] = await Promise.all([
    get(mechanism),
    get(arrival),
    get(releaseImage),
  ]);
  const os = readOsRelease(host);
  const aleph = textOf(host, ALEPH);
  const noted = /"(?:build|version)"\s*:\s*"([^"]+)"/.exec(aleph);
  const build = noted?.[1] ?? os.OSTREE_VERSION ?? os.VERSION?.split(' ')[0] ?? '';
  const fedora = FCOS_BUILD.test(build) && (noted ? !/rhcos|scos/.test(aleph) : os.ID === 'fedora');
  const running = os.PRETTY_NAME ?? `${os.NAME ?? 'an unnamed image'} ${build}`.trim();
  const original = Boolean(noted) || (present === false && !hasNodePackages);
  const fits = (pair: BadPair): boolean =>
    pair.eras.includes(era) &&
    rank(build) >= rank(pair.from ?? '0') &&
    rank(build) <= rank(pair.to ?? '999') &&
    (pair.imageTag?.test(imageTag) ?? true) &&
    (pair.release?.test(release?.value ?? '') ?? true) &&
    (present === false || Boolean(pair.hitsMasters));
  return {
    name: fedora ? `Fedora CoreOS ${build}` : noted ? `CoreOS ${build}` : running,
    source: noted ? locator(ALEPH, aleph)(noted.index) : { path: '/etc/os-release', text: running },
    original,
    badPair: fedora && original ? BAD_PAIRS.find(fits) : undefined,
  };
};

function rank(build: string): number {
  const [release = 0, date = 0] = build.split('.').map(Number);
  return release * 1e8 + date;
}
