import { posix } from 'node:path';
import type { Digest, Host } from '../../host/host.ts';
import { unescapeMountField } from '../../model/mounts.ts';
import { linesOf } from './kernel-files.ts';
import type { Mount } from './mounts.ts';

const FSTAB = '/etc/fstab';

/** A digest, since the options of a network mount may hold a password. Only the options without a value are kept. */
const fstabLines: Digest<undefined, Mount[]> = {
  id: 'fstab',
  compute: (files) =>
    linesOf(FSTAB, files.read(FSTAB).text).map(({ line, text }) => {
      const [device = '', point = '', type = '', options = ''] = text.split(/\s+/).map(unescapeMountField);
      const source = { path: FSTAB, line, text: type === 'swap' ? text : undefined };
      return { device, point, type, options: options.split(',').filter((option) => !option.includes('=')), source };
    }),
};

export function fstabEntries(host: Host): Mount[] {
  return host.digest(fstabLines, undefined);
}

/** What is mounted, or turned on as swap, at boot. */
export function bootMounts(host: Host): Mount[] {
  return fstabEntries(host).filter(({ options }) => !options.includes('noauto'));
}

/** The name of the unit that systemd makes for a mount point or a swap device. */
export function unitOfPath(path: string, type: 'mount' | 'swap'): string {
  const escaped = posix
    .resolve('/', path)
    .slice(1)
    .replace(/^\.|[^\w/.:]/g, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `${escaped.replaceAll('/', '-')}.${type}`;
}
