import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import { addressOfName, type NodeIp, type NodeIpFlag, nodeIpFlag } from '../src/facts/node/node-ip.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { canonicalAddress, hasDefaultRoute, isLoopback, isV6, isWildcard } from '../src/facts/system/addresses.ts';
import { howToSetFlag } from '../src/faults/kubelet/edits.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import type { Fix } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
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
    if (refusal) return forStage(node, [refused(flag, refusal)]);
    const chosen = flag.addresses.filter(({ address }) => !isWildcard(address));
    const problems = [...ignored(node, flag), ...chosen.flatMap((one) => unusable(node, flag, one))];
    if (chosen.length > 0) {
      const seen = chosen.every(({ assigned }) => assigned)
        ? 'which this host has'
        : "and the host's addresses were not captured";
      return orElse(problems, pass(`--node-ip is ${flag.text}, ${seen}`, { evidence: [flag.source] }));
    }
    if (problems.length > 0) return problems;
    if (node.kubelet.flag('cloud-provider')?.value) return pass('the cloud provider gives the node its addresses');
    if (route.value) return pass("the kubelet takes the address of the node's name, or of the default route");
    if (named) return pass(`the node's name stands for ${named}`);
    if (route.gap) return findingForGap(route.gap);
    return {
      cause: 'node-ip-not-found',
      summary: 'the host has no default route, and --node-ip is not set',
      message: `Unless DNS resolves the node's name to an address of this host, the kubelet finds none for its node, ${NO_ADDRESS}.`,
      evidence: [{ path: '/proc/net/route' }],
      fix: { text: 'Add a default route.', alternatives: ["Give the kubelet --node-ip with this host's address."] },
      transient: true,
    };
  },
});

function correction({ source }: NodeIpFlag, to: string): Fix {
  const text = `Set --node-ip${source ? ` in ${place(source)}` : ''} to ${to}, then restart the kubelet.`;
  return { text, file: source?.path, setting: { key: 'flag.node-ip' } };
}

/** Pods on the host's network, and the cluster's routes, follow the node's address. */
function changeTo({ kubelet }: ThisNode, address: string): Fix {
  return { ...howToSetFlag(kubelet, 'node-ip', address), onlyIf: `the cluster is to reach this node at ${address}` };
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

function isDualStack({ addresses }: NodeIpFlag): boolean {
  const families = addresses.filter(({ address }) => !isWildcard(address)).map(({ address }) => isV6(address));
  return addresses.length === 2 && new Set(families).size === 2;
}

function refused(flag: NodeIpFlag, reason: string): Problem {
  const pair = isDualStack(flag) ? '' : ', or one IPv4 and one IPv6 address';
  return {
    stops: 'kubelet',
    summary: `--node-ip ${reason}`,
    cause: 'node-ip-invalid',
    message: `The kubelet will exit at start, because --node-ip=${flag.text} ${reason}.`,
    evidence: [flag.source],
    fix: correction(flag, `one address of this host${pair}`),
  };
}

function ignored(node: ThisNode, flag: NodeIpFlag): Problem[] {
  if (flag.unparsed.length === 0) return [];
  const meant = canonicalAddress(flag.text.replace(/\/\d+$/, ''));
  return [
    {
      cause: 'node-ip-ignored',
      message: `The kubelet ignores ${listed(flag.unparsed.map((part) => `"${part}"`))} in --node-ip, and may give its node another address than was meant.`,
      evidence: [flag.source],
      fix: meant ? changeTo(node, meant) : correction(flag, 'a plain IP address, with no name, mask or port'),
    },
  ];
}

function unusable(node: ThisNode, flag: NodeIpFlag, { address, assigned }: NodeIp): Problem[] {
  const isSpecial = (one: string): boolean => isLoopback(one) || UNUSABLE.test(one);
  if (!isSpecial(address) && assigned?.includes(address) !== false) return [];
  const reason = isSpecial(address)
    ? 'is a loopback, link-local or multicast address'
    : 'is on no interface of this host';
  const usable = (assigned ?? []).filter((one) => !isSpecial(one)).slice(0, 5);
  return [
    {
      cause: 'node-ip-not-found',
      summary: `--node-ip ${reason}`,
      message: `The kubelet starts, but cannot set its node's address, because ${address} ${reason}. So the API server may not reach it for logs and exec.`,
      evidence: [flag.source],
      fix:
        usable[0] && usable.length === 1 && flag.text === address
          ? changeTo(node, usable[0])
          : correction(flag, `an address of this host${usable.length > 0 ? ` (${listed(usable, 'or')})` : ''}`),
      transient: !isSpecial(address),
    },
  ];
}
