import { posix } from 'node:path';
import { type Digest, exists } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { unescapeMountField } from '../../model/mounts.ts';
import type { Fact } from '../fact.ts';

export interface Mount {
  device: string;
  point: string;
  type: string;
  options: string[];
  source: Evidence;
}

export interface MountTable {
  /** Without the mounts of single pods and containers. */
  all: Mount[];
  /** The mount on which a path lies. Pass a `realPath`. */
  holding(realPath: string): Mount | undefined;
}

/** They are nearly all of a busy node's table, and name its workloads. */
const OF_A_POD =
  /^\S* \S*?(?:\/pods\/[0-9a-f-]{32,36}\/|\/[0-9a-f]{64}[/ ]|\/netns\/|\/kubelet\/plugins\/kubernetes\.io\/)/;

const mountLines: Digest<string, [number, string][] | null> = {
  id: 'mounts',
  compute(files, path) {
    if (!exists(files, path)) return null;
    const kept: [number, string][] = [];
    let number = 0;
    for (const piece of files.pieces(path)) {
      for (const line of piece.replace(/\n$/, '').split('\n')) {
        number += 1;
        if (line !== '' && !OF_A_POD.test(line)) kept.push([number, Buffer.from(line, 'latin1').toString()]);
      }
    }
    return kept;
  },
};

export const mounts: Fact<MountTable> = ({ host }) => {
  // The kubelet gets the view of process 1, which a private view of ours need not match.
  const lines =
    (host.live ? host.digest(mountLines, '/proc/1/mounts') : null) ?? host.digest(mountLines, '/proc/mounts');
  if (!lines) throw new CannotLook('/proc/mounts was not captured');
  const all = lines.map(([line, text]): Mount => {
    const [device = '', point = '', type = '', options = ''] = text.split(' ').map(unescapeMountField);
    return { device, point, type, options: options.split(','), source: { path: '/proc/mounts', line, text } };
  });
  const topmost = new Map(all.map((mount) => [mount.point, mount]));
  const holding = (path: string): Mount | undefined =>
    topmost.get(path) ?? (path.length > 1 ? holding(posix.dirname(path)) : undefined);
  return { all, holding };
};
