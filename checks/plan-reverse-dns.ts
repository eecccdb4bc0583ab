import { defineCheck } from '../src/facts/check.ts';
import { addressesOf, isFound } from '../src/facts/dns/replies.ts';
import { reverseName, reverseRecords } from '../src/facts/plan/records.ts';
import { pass } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';

export default defineCheck({
  id: 'plan-reverse-dns',
  title: 'the addresses of api and api-int have reverse records',
  scope: 'plan',
  needs: { records: reverseRecords },
  judge: ({ records }) =>
    records.map(({ address, names, replies }) => {
      const lacking = replies.filter((reply) => !isFound(reply));
      if (lacking.length === 0) return pass(`${address} points back to ${listed(replies[0]?.records ?? [])}`);
      return {
        cause: 'reverse-record-missing',
        summary: `${address} has no reverse record`,
        message: `${address}, the address of ${listed(names)}, has no PTR record on ${addressesOf(lacking)}. The installation guide requires one, and where it is lacking the nodes' own often are too, which leaves them named localhost.`,
        evidence: lacking.map(({ source }) => source),
        fix: `Add a PTR record for ${address}, and one for each node (in dnsmasq: ptr-record=${reverseName(address)},${names[0]}).`,
      };
    }),
});
