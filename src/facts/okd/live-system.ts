import type { Evidence } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { seen, textOf } from './files.ts';

const LIVE_MARK = '/run/ostree-live';
const LABELS = '/dev/disk/by-label';

/** The first that is there tells. The assisted installer lays the single node's files over its own. */
const INSTALLERS = [
  ['agent-based', '/etc/assisted/rendezvous-host.env'],
  ['assisted', '/etc/systemd/system/agent.service'],
  ['single-node', '/etc/systemd/system/install-to-disk.service'],
] as const;

/** What shows that the host runs CoreOS from a live ISO or from PXE. */
export const liveMark: Fact<Evidence | undefined> = ({ host }) => {
  if (seen(host, LIVE_MARK)) return { path: LIVE_MARK };
  const argument = /coreos\.liveiso=\S*/.exec(textOf(host, '/proc/cmdline'));
  return argument ? { path: '/proc/cmdline', text: argument[0] } : undefined;
};

export interface LiveInstaller {
  kind: (typeof INSTALLERS)[number][0];
  evidence: Evidence[];
  /** The partitions of a CoreOS that is on a disk already. */
  installed?: Evidence[];
}

/** A live system whose job is to install OKD to the disk. */
export const liveInstaller: Fact<LiveInstaller | undefined> = async ({ host, get }) => {
  const mark = await get(liveMark);
  const found = mark && INSTALLERS.find(([, path]) => seen(host, path));
  if (!found) return undefined;
  const partitions = ['boot', 'root'].map((label) => ({ path: `${LABELS}/${label}` }));
  const installed = partitions.every(({ path }) => seen(host, path)) ? partitions : undefined;
  return { kind: found[0], evidence: [mark, { path: found[1] }], installed };
};
