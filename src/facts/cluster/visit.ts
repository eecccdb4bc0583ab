import { type Greeting, greeting, type Visit } from '../../host/probes/https.ts';
import type { Host } from '../fact.ts';

export type Contact = Greeting & { address: string };

const CONNECT_MS = 3000;
const MOST_ADDRESSES = 6;

/** Visits each address of a name at once. The one that got furthest comes first, as a client tries them all. */
export async function visitEach(
  host: Host,
  addresses: readonly string[],
  visit: Omit<Visit, 'address' | 'timeoutMs'>,
): Promise<Contact[]> {
  const contacts = await Promise.all(
    addresses.slice(0, MOST_ADDRESSES).map(async (address) => ({
      address,
      ...(await host.probe(greeting, { ...visit, address, timeoutMs: CONNECT_MS })),
    })),
  );
  const progress = (contact: Contact): number => Number(connects(contact)) + Number(contact.outcome === 'served');
  return contacts.toSorted((a, b) => progress(b) - progress(a));
}

export function connects({ outcome }: Greeting): boolean {
  return !['refused', 'unreachable', 'timeout'].includes(outcome);
}

/** Each completes "HOST:PORT ...". */
export const OUTCOME_TEXT: Readonly<Record<Greeting['outcome'], string>> = {
  refused: 'refuses the connection',
  unreachable: 'has no route from this host',
  timeout: `does not answer within ${CONNECT_MS / 1000} s`,
  closed: 'connects, and then closes the connection',
  mute: 'connects, and then says nothing',
  'not-tls': 'connects, but does not speak TLS',
  served: 'connects and serves',
};
