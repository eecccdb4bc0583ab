import { type Evidence, locator } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { lastSetting, unitNamed } from '../systemd/unit.ts';
import { textOf } from './files.ts';
import { okdHost } from './role.ts';

export type Era = 'download-script' | 'pivot-unit' | 'node-image' | 'first-boot' | 'none';

/** How this host gets the release's OS image. Told from its files, since no version number is dependable. */
export interface Mechanism {
  era: Era;
  /** The units that have to succeed, in order and without `.service`. The last brings the kubelet. */
  steps: readonly string[];
  source?: Evidence;
  /** The OS image's name in the release, such as `machine-os-content`. */
  imageTag?: string;
}

export const STAMP = '/opt/openshift/.pivot-done';
export const DOWNLOAD_SCRIPT = '/usr/local/bin/release-image-download.sh';
export const FIRST_BOOT_FILE = '/etc/ignition-machine-config-encapsulated.json';

const STEPS: Readonly<Record<Era, readonly string[]>> = {
  'download-script': ['release-image'],
  'pivot-unit': ['release-image', 'release-image-pivot'],
  'node-image': ['release-image', 'node-image-pull', 'node-image-overlay'],
  'first-boot': ['machine-config-daemon-pull', 'machine-config-daemon-firstboot'],
  none: [],
};

export const mechanism: Fact<Mechanism> = async ({ host, get }) => {
  const of = (era: Era, source?: Evidence, script = ''): Mechanism => ({
    era,
    steps: STEPS[era],
    source,
    imageTag: /image_for ["']?([a-z][\w-]*)/.exec(script)?.[1],
  });
  const startOf = async (name: string): Promise<Evidence | undefined> =>
    lastSetting((await get(unitNamed(name))).settings, 'Service', 'ExecStart')?.source;

  if ((await get(okdHost)).role !== 'bootstrap') return of('first-boot');
  const overlay = await startOf('node-image-pull.service');
  if (overlay) return of('node-image', overlay);
  // OpenShift ships the pivot's unit and script too, but empty.
  const script = textOf(host, '/usr/local/bin/bootstrap-pivot.sh');
  const pivot = await startOf('release-image-pivot.service');
  if (pivot) return of('pivot-unit', pivot, script);
  const { path } = await get(unitNamed('release-image-pivot.service'));
  if (path && host.readLink(path) === '/dev/null' && script.includes(STAMP)) return of('pivot-unit', { path }, script);

  const download = textOf(host, DOWNLOAD_SCRIPT);
  const at = download.indexOf('.pivot-done');
  return at === -1 ? of('none') : of('download-script', locator(DOWNLOAD_SCRIPT, download)(at), download);
};
