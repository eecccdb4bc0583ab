import { type Digest, ifSeen } from '../../host/host.ts';
import { type InotifyLimit, inotifyTrial } from '../../host/probes/inotify.ts';
import { NotCaptured } from '../../model/errors.ts';
import { type Fact, optional } from '../fact.ts';
import { openFiles, processIds, processName } from '../system/processes.ts';
import { readSysctls, type Sysctl } from './sysctl.ts';

export interface InotifyUse extends Sysctl {
  limit: number;
  /** The kernel's smallest default. */
  usual: number;
  /** A value that leaves room on a full node. */
  wanted: number;
  exhausted: boolean;
  /** Root's programs by how much they hold, most first. Counted only in a tree, or once the limit is reached. */
  holders: [name: string, count: number][];
}

const LIMITS: readonly { name: InotifyLimit; usual: number; wanted: number }[] = [
  { name: 'max_user_instances', usual: 128, wanted: 8192 },
  { name: 'max_user_watches', usual: 8192, wanted: 524_288 },
];

const rootHoldings: Digest<undefined, Record<InotifyLimit, [string, number][]>> = {
  id: 'inotify-holdings',
  compute(files) {
    const [instances, watches] = [new Map<string, number>(), new Map<string, number>()];
    const read = (path: string): string => ifSeen(() => files.read(path).text) ?? '';
    for (const pid of processIds(files)) {
      if (/^Uid:\s+[1-9]/m.test(read(`/proc/${pid}/status`))) continue;
      for (const [descriptor, target] of openFiles(files, pid)) {
        if (target !== 'anon_inode:inotify') continue;
        const name = processName(files, pid);
        const held = read(`/proc/${pid}/fdinfo/${descriptor}`).match(/^inotify wd:/gm)?.length ?? 0;
        instances.set(name, (instances.get(name) ?? 0) + 1);
        watches.set(name, (watches.get(name) ?? 0) + held);
      }
    }
    const ranked = (counts: Map<string, number>): [string, number][] =>
      [...counts].filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
    return { max_user_instances: ranked(instances), max_user_watches: ranked(watches) };
  },
};

export const inotifyUse: Fact<InotifyUse[]> = async ({ host, get }) => {
  const trial = await get(optional(() => host.probe(inotifyTrial, undefined)));
  const holdings = !host.live || trial?.exhausted ? host.digest(rootHoldings, undefined) : undefined;
  const settings = readSysctls(
    host,
    LIMITS.map(({ name }) => `fs.inotify.${name}`),
  );
  return LIMITS.map(({ name, usual, wanted }, index) => {
    const sysctl = settings[index];
    if (!sysctl?.now) throw new NotCaptured(`/proc/sys/fs/inotify/${name} was not captured`);
    const limit = sysctl.now.value;
    const holders = holdings?.[name] ?? [];
    const used = holders.reduce((sum, [, count]) => sum + count, 0);
    const exhausted = trial?.asRoot ? trial.exhausted === name : used >= limit;
    return { ...sysctl, limit, usual, wanted: Math.max(wanted, limit * 2), exhausted, holders };
  });
};
