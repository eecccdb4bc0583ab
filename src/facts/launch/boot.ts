// What a boot brings, and a disk that is switched off does not show.

import { posix } from 'node:path';
import { exists, type Host, ifSeen } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { extensionBringing, isSwitchedOff } from '../system/extensions.ts';
import { fstabEntries, unitOfPath } from '../system/fstab.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { dropInFiles, SITE_DIRECTORY } from '../systemd/unit.ts';

const TMPFILES = ['/etc/tmpfiles.d', '/usr/local/lib/tmpfiles.d', '/usr/lib/tmpfiles.d'];

export function broughtByBoot(host: Host, path: string): Evidence | undefined {
  if (!isSwitchedOff(host)) return undefined;
  const extension = extensionBringing(host, path);
  if (extension) return { path: extension };
  return ifSeen(() => tmpfilesLine(host, path)) ?? ifSeen(() => absentMount(host, posix.dirname(path)));
}

/** The line with which systemd-tmpfiles makes it, or copies or links a directory above it. */
function tmpfilesLine(host: Host, path: string): Evidence | undefined {
  return dropInFiles(host, TMPFILES)
    .flatMap((file) => optionalLines(host, file))
    .find(({ text }) => {
      const [type = '', made] = text.split(/\s+/);
      return made === path ? /^[CLdDfF]/.test(type) : /^[CL]/.test(type) && path.startsWith(`${made}/`);
    });
}

/** The line of fstab or the unit that mounts `point` or a directory above it. One that holds files is mounted already. */
function absentMount(host: Host, point: string): Evidence | undefined {
  if (!/^\/./.test(point) || host.list(point).length > 0) return undefined;
  const unit = `${SITE_DIRECTORY}/${unitOfPath(point, 'mount')}`;
  return (
    fstabEntries(host).find((one) => one.type !== 'tmpfs' && posix.resolve('/', one.point) === point)?.source ??
    (exists(host, unit) ? { path: unit } : absentMount(host, posix.dirname(point)))
  );
}
