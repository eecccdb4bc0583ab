import { defineCheck, orElse } from '../src/facts/check.ts';
import { type Forwarding, forwarding } from '../src/facts/node/forwarding.ts';
import { type Sysctl, sysctlCommands } from '../src/facts/node/sysctl.ts';
import { type Finding, pass, warn } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';

const NO_ROUTE = 'pods start, but cannot reach other hosts or be reached from them';
const NO_SERVICES = 'pods on the bridge get no answer from services, and flannel does not start';
const KEEP_ROUTE =
  ' If the kernel takes its IPv6 default route from router advertisements, first set accept_ra=2 for that interface, or the route is lost.';

export default defineCheck({
  id: 'forwarding',
  title: 'the kernel forwards the packets of pods, and filters those that cross a bridge',
  needs: { facts: forwarding },
  judge({ facts }) {
    const { routing, bridging } = facts;
    const findings = [
      ...routing.flatMap((sysctl) => turnedOff(sysctl, NO_ROUTE)),
      ...bridging.flatMap((sysctl) => turnedOff(sysctl, NO_SERVICES)),
      ...missingModule(facts),
    ];
    const on = [...routing, ...bridging].filter(({ now }) => now).map(({ key }) => `${key}=1`);
    return orElse(findings, pass(listed(on) || 'forwarding is turned on at start'));
  },
});

function turnedOff(sysctl: Sysctl, consequence: string): Finding[] {
  const { key, now, atBoot } = sysctl;
  if (now?.value !== 0 && atBoot?.value !== 0) return [];
  const state = now?.value === 0 ? 'is 0' : 'will be 0 after the next boot';
  return [
    warn({
      summary: `${key} ${state}`,
      message: `${key} ${state}. Unless the pod network turns it on, ${consequence}.`,
      evidence: [now?.source, atBoot?.source],
      fix: `Set ${key}=1, now and in /etc/sysctl.d.${key.startsWith('net.ipv6') ? KEEP_ROUTE : ''}`,
      commands: sysctlCommands([{ ...sysctl, wanted: 1 }]),
    }),
  ];
}

function missingModule({ module, bridging }: Forwarding): Finding[] {
  if (module === 'fine') return [];
  const state = module === 'not-loaded' ? 'is not loaded' : 'is in no modules-load.d file';
  return [
    warn({
      summary: `br_netfilter ${state}`,
      message: `The module br_netfilter ${state}. Without it there is no ${listed(
        bridging.map(({ key }) => key),
        'or',
      )}, so ${NO_SERVICES}.`,
      evidence: [{ path: module === 'not-loaded' ? '/proc/modules' : '/etc/modules-load.d' }],
      fix: 'Load br_netfilter, now and at each boot.',
      commands: ['modprobe br_netfilter', 'echo br_netfilter > /etc/modules-load.d/br_netfilter.conf'],
    }),
  ];
}
