import { posix } from 'node:path';
import { namedFile } from '../../facts/control-plane/named-files.ts';
import { flagOf, isBeingWritten, servers } from '../../facts/control-plane/static-pods.ts';
import { type Fact, optional } from '../../facts/fact.ts';
import { type Digest, ifCaptured } from '../../host/host.ts';
import type { Problem } from '../../model/problem.ts';

/** bbolt opens a file if either of its first two pages has this after the page's header, in the machine's byte order. */
const MAGIC = ['edda0ced', 'ed0cdaed'];
const PAGE_HEADER_BYTES = 16;
/** The second page starts at the page size of the machine that made the file. */
const PAGE_STARTS = [0, 4096, 8192, 16_384, 65_536];

const isDatabase: Digest<string, boolean> = {
  id: 'is-bolt-database',
  compute: (files, path) =>
    PAGE_STARTS.some((start) => MAGIC.includes(files.readBytes(path, start + PAGE_HEADER_BYTES, 4).toString('hex'))),
};

/** Damage further into the file shows only in etcd's log. */
export const etcdDataProblems: Fact<Problem[]> = async ({ host, get }) =>
  ((await get(optional(servers))) ?? []).flatMap((server): Problem[] => {
    const flag = flagOf(server, 'data-dir');
    const directory = flag && namedFile(server, flag).hostPath;
    if (!directory) return [];
    const path = posix.join(directory, 'member/snap/db');
    const entry = ifCaptured(() => host.stat(path));
    if (entry?.type !== 'file' || entry.size === 0 || isBeingWritten(host, entry.modified)) return [];
    if (host.digest(isDatabase, path)) return [];
    return [
      {
        cause: 'etcd-data-damaged',
        stops: 'cluster',
        message: `etcd will exit at start with "invalid database", because the head of ${path} is damaged.`,
        evidence: [{ path }, flag.source],
      },
    ];
  });
