import { defineCheck } from '../src/facts/check.ts';
import { addressesOf, repliesText } from '../src/facts/dns/replies.ts';
import { wildcards } from '../src/facts/plan/records.ts';
import { pass } from '../src/model/finding.ts';

export default defineCheck({
  id: 'plan-wildcard',
  title: "no stray wildcard covers the planned cluster's domain",
  scope: 'plan',
  needs: { wildcards },
  judge({ wildcards: [cluster, base] }) {
    const stray = [cluster, base].find((one) => one?.answering.length);
    if (!stray) return pass(`no wildcard covers *.${cluster?.domain} or *.${base?.domain}`);
    const { domain, answering } = stray;
    const harm = `Pods try search domains first, so they take quay.io.${domain} for quay.io`;
    const problem = {
      summary: `a wildcard covers *.${domain}`,
      evidence: answering.map(({ source }) => source),
      observed: `for a made-up name, ${repliesText(answering)}`,
    };
    if (stray === cluster) {
      return {
        cause: 'dns-wildcard',
        ...problem,
        stops: 'cluster',
        message: `Any name under ${domain} gets an address from ${addressesOf(answering)}. ${harm}, and the assisted and agent installers refuse such a host.`,
        fix: `Keep the wildcard to *.apps.${domain}, and give api, api-int and each node a record of its own. In dnsmasq, address=/${domain}/ is such a wildcard: use host-record= lines.`,
      };
    }
    return {
      cause: 'dns-wildcard',
      ...problem,
      message: `Any name under ${domain} gets an address from ${addressesOf(answering)}. ${harm}, if the nodes have that search domain.`,
      fix: {
        text: 'Remove the wildcard.',
        alternatives: [`Keep ${domain} out of the search list that DHCP gives the nodes.`],
      },
    };
  },
});
