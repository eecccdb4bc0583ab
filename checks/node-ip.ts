import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import { lastingFix } from '../src/facts/node/installer.ts';
import { addressOfName, type NodeIp, type NodeIpFlag, nodeIpFlag } from '../src/facts/node/node-ip.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { canonicalAddress, hasDefaultRoute, isLoopback, isV6, isWildcard } from '../src/facts/system/addresses.ts';
import { place } from '../src/model/evidence.ts';
import { type Finding, fail, pass, warn } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';
import { atLeast } from '../src/model/version.ts';

const NO_ADDRESS = 'so logs, exec and the metrics of this node cannot be reached';
const UNUSABLE = /^(?:169\.254\.|22[4-9]\.|23\d\.|fe[89ab]\w:|ff\w\w:)/;

const needs = { node: thisNode, flag: nodeIpFlag, route: attempt(hasDefaultRoute), named: optional(addressOfName) };

export default defineCheck({
  id: 'node-ip',
  title: 'the kubelet can work out an address for its node',
  needs,
  judge({ node, flag, route, named }) {
    const refusal = refusalOf(node, flag);
    if (refusal) return forStage(node, [refused(node, flag, refusal)]);
    const chosen = flag.addresses.filter(({ address }) => !isWildcard(address));
    const findings = [...ignored(node, flag), ...chosen.flatMap((one) => unusable(node, flag, one))];
    if (chosen.length > 0) {
      const seen = chosen.every(({ assigned }) => assigned)
        ? 'which this host has'
        : "and the host's addresses were not captured";
      return orElse(findings, pass(`--node-ip is ${flag.text}, ${seen}`, { evidence: [flag.source] }));
    }
    if (findings.length > 0) return findings;
    if (node.kubelet.flag('cloud-provider')?.value) return pass('the cloud provider gives the node its addresses');
    if (route.value) return pass("the kubelet takes the address of the node's name, or of the default route");
    if (named) return pass(`the node's name stands for ${named}`);
    if (route.gap) return findingForGap(route.gap);
    return warn({
      summary: 'the host has no default route, and --node-ip is not set',
      message: `Unless DNS resolves the node's name to an address of this host, the kubelet finds none for its node, ${NO_ADDRESS}.`,
      evidence: [{ path: '/proc/net/route' }],
      fix: "Add a default route, or give the kubelet --node-ip with this host's address.",
      transient: true,
    });
  },
});

function correction({ kubelet }: ThisNode, { source }: NodeIpFlag, to: string): string {
  const lasting = lastingFix(kubelet.layout, source?.path, { kubespray: 'ip (and ip6) for this host' });
  return `Set --node-ip${source ? ` in ${place(source)}` : ''} to ${to}, then restart the kubelet.${lasting}`;
}

/** Completes "--node-ip ...". Before 1.20 the kubelet takes a list for one bad address, and drops it. */
function refusalOf({ kubelet }: ThisNode, flag: NodeIpFlag): string | undefined {
  const [first, second, third] = flag.addresses.map(({ address }) => address);
  if (!first || !second || (kubelet.version && !atLeast(kubelet.version, '1.20'))) return undefined;
  if (third || isV6(first) === isV6(second)) return 'has two addresses of one family';
  if (isWildcard(first) || isWildcard(second)) return 'pairs an address with 0.0.0.0 or ::';
  if (kubelet.gate('IPv6DualStack')?.value === false) return 'is a pair, and the IPv6DualStack gate is off';
  const provider = kubelet.flag('cloud-provider')?.value;
  const tooOld = kubelet.version && !atLeast(kubelet.version, '1.27');
  const refusesPair = provider !== 'external' || tooOld || kubelet.gate('CloudDualStackNodeIPs')?.value === false;
  return provider && refusesPair && !kubelet.openshift
    ? 'is a pair, which this kubelet refuses with a cloud provider'
    : undefined;
}

function refused(node: ThisNode, flag: NodeIpFlag, reason: string): Finding {
  const pair = reason.startsWith('is a pair') ? '' : ', or one IPv4 and one IPv6 address';
  return fail({
    effect: 'kubelet',
    summary: `--node-ip ${reason}`,
    message: `The kubelet will exit at start, because --node-ip=${flag.text} ${reason}.`,
    evidence: [flag.source],
    fix: correction(node, flag, `one address of this host${pair}`),
  });
}

function ignored(node: ThisNode, flag: NodeIpFlag): Finding[] {
  if (flag.unparsed.length === 0) return [];
  const meant = canonicalAddress(flag.text.replace(/\/\d+$/, ''));
  return [
    warn({
      summary: '--node-ip holds something that is no address',
      message: `The kubelet ignores ${listed(flag.unparsed.map((part) => `"${part}"`))} in --node-ip, and may give its node another address than was meant.`,
      evidence: [flag.source],
      fix: correction(
        node,
        flag,
        meant ? `${meant}, without the mask` : 'a plain IP address, with no name, mask or port',
      ),
    }),
  ];
}

function unusable(node: ThisNode, flag: NodeIpFlag, { address, assigned }: NodeIp): Finding[] {
  const isSpecial = (one: string): boolean => isLoopback(one) || UNUSABLE.test(one);
  if (!isSpecial(address) && assigned?.includes(address) !== false) return [];
  const reason = isSpecial(address)
    ? 'is a loopback, link-local or multicast address'
    : 'is on no interface of this host';
  const usable = (assigned ?? []).filter((one) => !isSpecial(one)).slice(0, 5);
  return [
    warn({
      summary: `--node-ip ${reason}`,
      message: `The kubelet starts, but cannot set its node's address, because ${address} ${reason}. So the API server may not reach it for logs and exec.`,
      evidence: [flag.source],
      fix: correction(node, flag, `an address of this host${usable.length > 0 ? ` (${listed(usable, 'or')})` : ''}`),
      transient: !isSpecial(address),
    }),
  ];
}
