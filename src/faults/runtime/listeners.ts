import { type Fact, optional } from '../../facts/fact.ts';
import { readSysctls } from '../../facts/node/sysctl.ts';
import { addressesLike, canonicalAddress, isLoopback, isV6, isWildcard } from '../../facts/system/addresses.ts';
import { place, type Sourced } from '../../model/evidence.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { refusal } from './wording.ts';

/** A daemon exits if it cannot listen. Each value is `HOST`, `HOST:PORT` or `tcp://HOST:PORT`, and comes with its key. */
export function foreignAddresses(daemon: string, settings: readonly [string, Sourced<string>][]): Fact<Problem[]> {
  return async ({ get }) => {
    const found = await Promise.all(settings.map((setting) => get(optional(foreignAddress(daemon, ...setting)))));
    return found.flatMap((problem) => problem ?? []);
  };
}

function foreignAddress(daemon: string, key: string, { value, source }: Sourced<string>): Fact<Problem | undefined> {
  return async ({ host, get }) => {
    const withoutPort = value.replace(/^tcp:\/\//, '').replace(/^\[(.*)\](?::\d+)?$|^([^:]*):\d+$/, '$1$2');
    const address = canonicalAddress(withoutPort);
    if (!address || !source || isWildcard(address) || isLoopback(address)) return undefined;
    const own = await get(addressesLike(address));
    if (own.includes(address)) return undefined;
    const [anyAddress] = readSysctls(host, [`net.ipv${isV6(address) ? 6 : 4}.ip_nonlocal_bind`]);
    if (anyAddress?.now?.value) return undefined;
    const reason = `${key} has it listen on ${address}, which is no address of this host`;
    return refusal(daemon, `${daemon} cannot listen on ${address}`, reason, {
      cause: 'runtime-address-foreign',
      evidence: [source],
      expected: listed(own.slice(0, 10), 'or') || undefined,
      fix: `Write an address of this host in ${place(source)}, or 127.0.0.1. Then restart ${daemon}.`,
      // A link may still be coming up.
      transient: true,
    });
  };
}
