// With an account named kubelet, the kubelet asks getsubids for the ids that it gives to pods' user namespaces.

import type { Outcome } from '../../facts/check.ts';
import type { Fact } from '../../facts/fact.ts';
import { kubeletSettings } from '../../facts/kubelet/settings.ts';
import { certainIn, SINCE } from '../../facts/kubelet/tables/releases.ts';
import { programFinder } from '../../facts/programs/finder.ts';
import { optionalLines } from '../../facts/system/kernel-files.ts';
import type { Digest } from '../../host/host.ts';
import { refusal } from './wording.ts';

const ID_FILES = ['/etc/subuid', '/etc/subgid'];
const IDS_PER_POD = 65_536;

interface Range {
  first: number;
  count: number;
}

/** Only this one account leaves the files. Null if there is none, or if a directory service holds the ids. */
const kubeletAccount: Digest<undefined, { line: number; ranges: Range[][] } | null> = {
  id: 'kubelet-account',
  compute(files) {
    const account = optionalLines(files, '/etc/passwd').find(({ text }) => text.startsWith('kubelet:'));
    if (!account || optionalLines(files, '/etc/nsswitch.conf').some(({ text }) => /^subid:\s*(?!\s|files)/.test(text)))
      return null;
    const owners = ['kubelet', account.text.split(':')[2]];
    const rangesIn = (path: string): Range[] =>
      (files.read(path).text ?? '').split('\n').flatMap((line) => {
        const [owner, first, count] = line.split(':');
        return owners.includes(owner) ? { first: Number(first), count: Number(count) } : [];
      });
    return { line: account.line, ranges: ID_FILES.map(rangesIn) };
  },
};

export const subordinateIdFaults: Fact<Outcome[]> = async ({ host, get }) => {
  const kubelet = await get(kubeletSettings);
  const asks =
    certainIn({ since: SINCE.readsSubordinateIds }, kubelet.version) && kubelet.gate('UserNamespacesSupport')?.value;
  const account = asks && host.digest(kubeletAccount, undefined);
  if (!account) return [];
  const perPod = kubelet.get<number | undefined>('userNamespaces.idsPerPod').value ?? IDS_PER_POD;
  const needed = perPod * kubelet.get<number>('maxPods').value;
  const lacksTool =
    (await get(programFinder)).find('getsubids', kubelet.launch.path.value).fault && !kubelet.launch.unseenPath;
  if (lacksTool && certainIn({ since: SINCE.doesWithoutGetsubids }, kubelet.version)) return [];
  const reason =
    rangeFault(account.ranges, perPod, needed) ??
    (lacksTool && 'needs getsubids to read its ids, which is not installed');
  if (!reason) return [];
  return [
    refusal(kubelet, {
      cause: 'subordinate-ids-unusable',
      because: `the host has an account named kubelet, which ${reason}`,
      evidence: [{ path: '/etc/passwd', line: account.line }, ...ID_FILES.map((path) => ({ path }))],
      fix: {
        text: `Give it one range, the same in /etc/subuid and /etc/subgid, such as kubelet:${perPod}:${needed} if no other account has those ids${lacksTool ? ', and install getsubids (in uidmap or shadow-utils-subid)' : ''}.`,
        alternatives: ['If nothing uses the account, remove it.'],
      },
    }),
  ];
};

/** Completes "the account ...". */
function rangeFault([users = [], groups = []]: Range[][], perPod: number, needed: number): string | undefined {
  const [[range], [ofGroups]] = [users, groups];
  if (!range || !ofGroups) return `has no subordinate ids in ${ID_FILES[range ? 1 : 0]}`;
  if (users.length > 1 || groups.length > 1) return 'has more than one range of subordinate ids';
  if (range.first !== ofGroups.first || range.count !== ofGroups.count)
    return 'has other subordinate ids for groups than for users';
  if (range.first < perPod || range.first % perPod !== 0 || range.count % perPod !== 0)
    return `has subordinate ids whose start or count is no multiple of ${perPod}`;
  return range.count < needed ? `has ${range.count} subordinate ids, and maxPods takes ${needed}` : undefined;
}
