import { posix } from 'node:path';
import { systemdFiles } from '../../assets.ts';
import type { Build } from '../../model/build.ts';
import { BINARY_PATH, CONFIG_FILE, installation } from '../layout.ts';
import { type Carrier, isGzipped } from './carrier.ts';
import type { IgnitionFile, IgnitionUnit } from './document.ts';
import { dataUrl, inlineFile } from './inline-file.ts';

export const DOWNLOAD_UNIT = 'kubelet-preflight-download.service';
/** Apart from the unit, which everyone can read, since a URL may be signed. */
export const DOWNLOAD_SETTINGS = posix.join(posix.dirname(CONFIG_FILE), 'download.env');

export interface Setup {
  build: Build;
  binaryPath: string;
  carrier: Carrier;
  /** The text of the agent's config. Undefined keeps the one that is in the config being added to. */
  config?: string;
}

export interface Additions {
  files: IgnitionFile[];
  units: IgnitionUnit[];
}

export async function additionsFor(setup: Setup): Promise<Additions> {
  const { units, dropIns } = installation(setup.binaryPath);
  const binary = await binaryAdditions(setup);
  return {
    files: [...binary.files, ...(setup.config === undefined ? [] : [inlineFile(CONFIG_FILE, setup.config, 0o644)])],
    units: [
      ...units.map(({ name, contents, enabled }) => ({ name, ...(enabled && { enabled }), contents })),
      ...binary.units,
      ...dropIns.map(({ unit, name, contents }) => ({ name: unit, dropins: [{ name, contents }] })),
    ],
  };
}

async function binaryAdditions({ build, binaryPath, carrier }: Setup): Promise<Additions> {
  // Of the unpacked binary, however it travels. Spec 3.0 knows no other algorithm.
  const sha512 = build.digest('sha512');
  if (carrier.kind === 'download-unit') {
    const settings = `URL="${carrier.url.href.replace(/["\\$`]/g, '\\$&')}"\nSHA512=${sha512}\n`;
    const contents = systemdFiles[`download/${DOWNLOAD_UNIT}`]?.replaceAll(BINARY_PATH, () => binaryPath);
    return {
      files: [inlineFile(DOWNLOAD_SETTINGS, settings, 0o600)],
      units: [{ name: DOWNLOAD_UNIT, enabled: true, contents }],
    };
  }
  const source =
    carrier.kind === 'embed'
      ? { source: dataUrl(await build.gzipped()), compression: 'gzip' }
      : { source: carrier.url.href, compression: isGzipped(carrier.url) ? 'gzip' : '' };
  const contents = { ...source, verification: { hash: `sha512-${sha512}` } };
  return { files: [{ path: binaryPath, mode: 0o755, overwrite: true, contents }], units: [] };
}
