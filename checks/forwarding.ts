import { defineCheck, orElse } from '../src/facts/check.ts';
import { type Forwarding, forwarding } from '../src/facts/node/forwarding.ts';
import type { Sysctl } from '../src/facts/node/sysctl.ts';
import { howToSetSysctls } from '../src/faults/node/sysctl.ts';
import { pass } from '../src/model/finding.ts';
import { append, run } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';

const NO_ROUTE = 'pods start, but cannot reach other hosts or be reached from them';
const NO_SERVICES = 'pods on the bridge get no answer from services, and flannel does not start';
const KEEPS_ROUTE = 'the IPv6 default route does not come from router advertisements, or its interface has accept_ra=2';

export default defineCheck({
  id: 'forwarding',
  title: 'the kernel forwards the packets of pods, and filters those that cross a bridge',
  needs: { facts: forwarding },
  judge({ facts }) {
    const { routing, bridging } = facts;
    const problems = [
      ...routing.flatMap((sysctl) => turnedOff(sysctl, NO_ROUTE)),
      ...bridging.flatMap((sysctl) => turnedOff(sysctl, NO_SERVICES)),
      ...missingModule(facts),
    ];
    const on = [...routing, ...bridging].filter(({ now }) => now).map(({ key }) => `${key}=1`);
    return orElse(problems, pass(listed(on) || 'forwarding is turned on at start'));
  },
});

function turnedOff(sysctl: Sysctl, consequence: string): Problem[] {
  const { key, now, atBoot } = sysctl;
  if (now?.value !== 0 && atBoot?.value !== 0) return [];
  const state = now?.value === 0 ? 'is 0' : 'will be 0 after the next boot';
  return [
    {
      cause: 'forwarding-off',
      summary: `${key} ${state}`,
      message: `${key} ${state}. Unless the pod network turns it on, ${consequence}.`,
      evidence: [now?.source, atBoot?.source],
      fix: {
        ...howToSetSysctls([{ ...sysctl, wanted: 1 }]),
        onlyIf: key.startsWith('net.ipv6') ? KEEPS_ROUTE : undefined,
      },
    },
  ];
}

function missingModule({ module, bridging }: Forwarding): Problem[] {
  if (module === 'fine') return [];
  const state = module === 'not-loaded' ? 'is not loaded' : 'is in no modules-load.d file';
  return [
    {
      cause: 'forwarding-off',
      summary: `br_netfilter ${state}`,
      message: `The module br_netfilter ${state}. Without it there is no ${listed(
        bridging.map(({ key }) => key),
        'or',
      )}, so ${NO_SERVICES}.`,
      evidence: [{ path: module === 'not-loaded' ? '/proc/modules' : '/etc/modules-load.d' }],
      fix: {
        text: 'Load br_netfilter, now and at each boot.',
        steps: [run('modprobe', 'br_netfilter'), append('/etc/modules-load.d/br_netfilter.conf', ['br_netfilter'])],
      },
    },
  ];
}
