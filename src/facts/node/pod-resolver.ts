import { posix } from 'node:path';
import type { Files } from '../../host/host.ts';
import { NotApplicable } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { RESOLV_CONF } from '../dns/resolver.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { unmodelledKubelet } from '../kubelet/launch.ts';
import { requireNoWriter } from '../launch/unseen.ts';
import { isLoopback } from '../system/addresses.ts';
import { type Line, linesOf, optionalLines } from '../system/kernel-files.ts';
import { unitState } from '../systemd/state.ts';
import { enabledUnits } from '../systemd/unit.ts';
import { wrapperUnfollowed } from './identity.ts';
import { thisNode } from './this-node.ts';

export const RESOLVED_LIST = '/run/systemd/resolve/resolv.conf';

/** The file from which the kubelet makes each pod's resolv.conf, as the kubelet reads it. */
export interface PodResolver {
  path: string;
  /** Where `resolvConf` is set. */
  source?: Evidence;
  /** Completes "PATH ...", if it cannot be read. */
  unreadable?: string;
  /** Where its links end, if it cannot be read. */
  realPath?: string;
  /** An enabled service that has yet to write it. */
  awaits?: string;
  /** `address` is absent on a line that names none. */
  nameservers: { address?: string; source: Line }[];
  search?: { domains: string[]; source: Line };
  /** Where this one will not do: another file on this host that lists name servers which pods can reach. */
  alternative?: string;
}

const WRITERS: readonly [RegExp, string][] = [
  [/^\/run\/systemd\/resolve\//, 'systemd-resolved.service'],
  [/^\/run\/resolvconf\//, 'resolvconf.service'],
  [/^\/run\/NetworkManager\/|^\/etc\/resolv\.conf$/, 'NetworkManager.service'],
];

export const podResolver: Fact<PodResolver> = async (context) => {
  const { host, get } = context;
  const { kubelet } = await get(thisNode);
  const { value, source } = kubelet.get<string>('resolvConf');
  if (!value) throw new NotApplicable('resolvConf is empty, so pods get no settings from the host');
  const path = posix.resolve(kubelet.launch.workingDirectory, value);
  const alternative = (): string | undefined =>
    [RESOLVED_LIST, RESOLV_CONF].find((other) => other !== path && worksInPods(host, other));
  const file = host.read(path);
  if (file.text === undefined) {
    if (file.missing) await requireNoWriter(context, kubelet.launch, path);
    const realPath = file.missing ? host.stat(path).realPath : path;
    const awaits = file.missing ? await pendingWriter(context, realPath) : undefined;
    return { path, source, unreadable: file.problem, realPath, awaits, nameservers: [], alternative: alternative() };
  }
  const entries = entriesOf(path, file.text);
  const hasLoopback = entries.nameservers.some(({ address = '' }) => isLoopback(address));
  return { path, source, ...entries, alternative: hasLoopback ? alternative() : undefined };
};

/** The host's own file, where the kubelet's settings cannot be seen. Undefined on any other host. */
export const hostResolver: Fact<PodResolver | undefined> = async ({ host, get }) => {
  if (!(await get(unmodelledKubelet)) && !(await get(wrapperUnfollowed))) return undefined;
  const file = host.read(RESOLV_CONF);
  if (file.text !== undefined) return { path: RESOLV_CONF, ...entriesOf(RESOLV_CONF, file.text) };
  return { path: RESOLV_CONF, unreadable: file.problem, nameservers: [] };
};

function entriesOf(path: string, text: string): Pick<PodResolver, 'nameservers' | 'search'> {
  const entries = linesOf(path, text).map((line) => ({ source: line, words: line.text.split(/\s+/) }));
  const search = entries.findLast(({ words }) => words[0] === 'search');
  return {
    nameservers: entries.flatMap((one) =>
      one.words[0] === 'nameserver' ? [{ address: one.words[1], source: one.source }] : [],
    ),
    search: search && { domains: search.words.slice(1), source: search.source },
  };
}

function worksInPods(files: Files, path: string): boolean {
  const addresses = optionalLines(files, path).flatMap(({ text }) => /^nameserver\s+(\S+)/.exec(text)?.[1] ?? []);
  return addresses.length > 0 && !addresses.some(isLoopback);
}

async function pendingWriter({ get }: FactContext, realPath: string): Promise<string | undefined> {
  const unit = WRITERS.find(([pattern]) => pattern.test(realPath))?.[1];
  if (!unit || !(await get(enabledUnits)).has(unit)) return undefined;
  return (await get(optional(unitState(unit))))?.active === 'failed' ? undefined : unit;
}
