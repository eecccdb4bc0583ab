import type { Digest, Host } from '../../host/host.ts';
import { unescapeMountField } from '../../model/mounts.ts';
import { linesOf } from './kernel-files.ts';
import type { Mount } from './mounts.ts';

const FSTAB = '/etc/fstab';

/** A digest, since the options of a network mount may hold a password. Only the options without a value are kept. */
const fstabEntries: Digest<undefined, Mount[]> = {
  id: 'fstab',
  compute: (files) =>
    linesOf(FSTAB, files.read(FSTAB).text).map(({ line, text }) => {
      const [device = '', point = '', type = '', options = ''] = text.split(/\s+/).map(unescapeMountField);
      const source = { path: FSTAB, line, text: type === 'swap' ? text : undefined };
      return { device, point, type, options: options.split(',').filter((option) => !option.includes('=')), source };
    }),
};

/** What is mounted, or turned on as swap, at boot. */
export function bootMounts(host: Host): Mount[] {
  return host.digest(fstabEntries, undefined).filter(({ options }) => !options.includes('noauto'));
}
