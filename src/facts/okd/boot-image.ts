import { type Evidence, locator } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { readOsRelease } from '../system/os-release.ts';
import { imageKubelet } from './brought-by-pivot.ts';
import { textOf } from './files.ts';
import { okdHost } from './role.ts';

export interface BootImage {
  /** As in "Fedora CoreOS 37.20230218.3.0". */
  name: string;
  source: Evidence;
  /** False where the host has moved on, and keeps no note of the image that it started from. */
  original: boolean;
  /** As in 37.20230218.3.0, where the first image is known to be Fedora CoreOS. */
  fedoraBuild?: string;
}

const ALEPH = '/sysroot/.coreos-aleph-version.json';
/** OKD's own builds read 47.34.202106191111-0. */
const FCOS_BUILD = /^\d{2}\.20\d{6}\.\d+\.\d+$/;

export const bootImage: Fact<BootImage> = async ({ host, get }) => {
  await get(okdHost);
  const { hasNodePackages, present } = await get(imageKubelet);
  const os = readOsRelease(host);
  const aleph = textOf(host, ALEPH);
  const noted = /"(?:build|version)"\s*:\s*"([^"]+)"/.exec(aleph);
  const build = noted?.[1] ?? os.OSTREE_VERSION ?? os.VERSION?.split(' ')[0] ?? '';
  const fedora = FCOS_BUILD.test(build) && (noted ? !/rhcos|scos/.test(aleph) : os.ID === 'fedora');
  const running = os.PRETTY_NAME ?? `${os.NAME ?? 'an unnamed image'} ${build}`.trim();
  const original = Boolean(noted) || (present === false && !hasNodePackages);
  return {
    name: fedora ? `Fedora CoreOS ${build}` : noted ? `CoreOS ${build}` : running,
    source: noted ? locator(ALEPH, aleph)(noted.index) : { path: '/etc/os-release', text: running },
    original,
    fedoraBuild: fedora && original ? build : undefined,
  };
};
