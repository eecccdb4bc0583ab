import { LISTEN_FLAGS } from '../../facts/control-plane/components.ts';
import { type Server, servers } from '../../facts/control-plane/static-pods.ts';
import { type Fact, optional } from '../../facts/fact.ts';
import { readSysctls } from '../../facts/node/sysctl.ts';
import { addressesLike, canonicalAddress, isLoopback, isV6, isWildcard } from '../../facts/system/addresses.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';

interface Use {
  component: string;
  address: string;
  /** Otherwise the kubelet probes it there, which may also work through NAT. */
  binds: boolean;
  source: Evidence;
}

function usesOf({ component, container: { flags, probed } }: Server): Use[] {
  const listening = flags.filter(({ name }) => LISTEN_FLAGS.includes(name));
  return [...listening, ...probed].flatMap((setting) =>
    setting.value
      .split(',')
      .flatMap((one) => canonicalAddress(URL.canParse(one) && one.includes('//') ? hostOf(one) : one) ?? [])
      .filter((address) => !isWildcard(address) && !isLoopback(address))
      .map((address) => ({ component, address, binds: 'name' in setting, source: setting.source })),
  );
}

const hostOf = (url: string): string => new URL(url).hostname.replace(/[[\]]/g, '');

export const addressProblems: Fact<Problem[]> = async ({ host, get }) => {
  const uses = ((await get(optional(servers))) ?? []).filter(({ pod }) => pod.hostNetwork).flatMap(usesOf);
  const problems: Problem[] = [];
  for (const address of new Set(uses.map((use) => use.address))) {
    const assigned = await get(optional(addressesLike(address)));
    if (!assigned || assigned.includes(address)) continue;
    const [nonlocal] = readSysctls(host, [`net.ipv${isV6(address) ? 6 : 4}.ip_nonlocal_bind`]);
    const own = uses.filter((use) => use.address === address);
    const exiting = nonlocal?.now?.value ? [] : own.filter(({ binds }) => binds);
    const who = (some: readonly Use[]): string => listed([...new Set(some.map(({ component }) => component))]);
    const others = assigned.filter((one) => !isLoopback(one)).slice(0, 5);
    problems.push({
      cause: 'control-plane-address-lost',
      stops: exiting.length > 0 ? 'cluster' : undefined,
      summary: `the control plane's address ${address} is on no interface of this host`,
      message:
        exiting.length > 0
          ? `${who(exiting)} will exit with "cannot assign requested address", because this host does not have ${address}.`
          : `Unless ${address} leads to this host, which does not have it, nothing reaches ${who(own)} there, and the kubelet restarts a pod whose probes fail.`,
      evidence: own.map(({ source }) => source),
      observed: others.length > 0 ? listed(others) : undefined,
      transient: true,
    });
  }
  return problems;
};
