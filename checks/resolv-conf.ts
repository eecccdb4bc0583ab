import { defineCheck, findingForGap, type Outcome, orElse } from '../src/facts/check.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import { hostResolver, type PodResolver, RESOLVED_LIST } from '../src/facts/node/pod-resolver.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { isLoopback } from '../src/facts/system/addresses.ts';
import { unreportedPodResolver } from '../src/faults/cluster/pod-resolver.ts';
import { howToSet } from '../src/faults/kubelet/edits.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { pass } from '../src/model/finding.ts';
import { commentOut, type Fix, link, systemctl } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
import { counted } from '../src/model/text.ts';
import { atLeast } from '../src/model/version.ts';

const MOST_NAMESERVERS = 3;
const REPOINT = 'Point resolvConf at a file that lists the upstream name servers, then restart the kubelet.';
const SHORTER_FILE = ['Point resolvConf at a shorter file.'];
/** The kubelet puts three domains of the cluster first. */
const SEARCH_LIMITS = { old: { domains: 3, characters: 256 }, expanded: { domains: 29, characters: 2048 } };

const needs = { known: attempt(thisNode), ofPods: attempt(unreportedPodResolver), ofHost: optional(hostResolver) };

export default defineCheck({
  id: 'resolv-conf',
  title: 'the kubelet can read the resolver file that it hands to pods, and that file works in a pod',
  needs,
  judge({ known, ofPods, ofHost }) {
    const [node, resolver] = [known.value, ofPods.value];
    if (!node || !resolver) return [findingForGap(known.gap ?? ofPods.gap), ...(ofHost ? [hostFile(ofHost)] : [])];
    const { path, source, nameservers } = resolver;
    if (resolver.unreadable) return forStage(node, [unreadableFile(node, resolver)]);
    const problems = [...blankLines(resolver), ...(node.clustered ? podDnsProblems(node, resolver) : [])];
    const fine = pass(`pods take ${counted(nameservers.length, 'name server')} from ${path}`, { evidence: [source] });
    return forStage(node, orElse(problems, fine));
  },
});

/** Which file the kubelet hands to pods is not known here, so nothing fails. */
function hostFile({ path, unreadable, nameservers }: PodResolver): Outcome {
  const count = nameservers.filter(({ address }) => address).length;
  if (count > 0) return pass(`the host takes ${counted(count, 'name server')} from ${path}`, { evidence: [{ path }] });
  const problem = unreadable ?? 'lists no name server';
  return {
    cause: unreadable ? 'resolv-conf-missing' : 'resolv-conf-empty',
    summary: 'the host has no name server',
    message: `${path} ${problem}. The host cannot look up a registry or the API server by name, and by default pods cannot either.`,
    evidence: [{ path }],
    fix: `Give the host a name server, through DHCP or its network settings, so that ${path} lists it.`,
    transient: true,
  };
}

function unreadableFile(node: ThisNode, resolver: PodResolver): Problem {
  const { path, source, unreadable, awaits } = resolver;
  const details = { cause: 'resolv-conf-missing' as const, evidence: [source, { path }] };
  if (awaits) {
    return {
      ...details,
      summary: `${awaits} has yet to write the file that resolvConf names`,
      message: `No pod can start until ${awaits} has written ${path}, which the kubelet reads for each (resolvConf).`,
      fix: { text: `Start ${awaits}.`, steps: [systemctl('start', awaits)] },
      transient: true,
    };
  }
  return {
    ...details,
    stops: 'pods',
    summary: `${path}, which resolvConf names, cannot be read`,
    message: `No pod can start, because ${path} (resolvConf), which the kubelet reads for each, ${unreadable}.`,
    fix: replacement(node, resolver),
  };
}

function replacement({ kubelet }: ThisNode, { path, realPath = path, alternative }: PodResolver): Fix {
  const isOfResolved = realPath.includes('/systemd/resolve/');
  const rewriting = path.startsWith('/run/') ? [] : [`Make ${path} a plain file with a nameserver line.`];
  // systemd-resolved runs, and writes no stub file because its listener is off.
  if (alternative === RESOLVED_LIST && realPath !== path && realPath.endsWith('/stub-resolv.conf'))
    return { text: `Link ${path} to ${RESOLVED_LIST}.`, steps: [link(path, RESOLVED_LIST)], alternatives: rewriting };
  const ways = [...(isOfResolved ? ['Enable and start systemd-resolved, which writes that file.'] : []), ...rewriting];
  if (alternative) return { ...howToSet(kubelet, 'resolvConf', alternative), alternatives: ways };
  const [text = REPOINT, ...alternatives] = rewriting.length > 0 ? ways : [...ways, REPOINT];
  return { text, alternatives };
}

function blankLines({ path, nameservers }: PodResolver): Problem[] {
  const blank = nameservers.filter(({ address }) => !address);
  if (blank.length === 0) return [];
  return [
    {
      stops: 'pods',
      cause: 'nameserver-line-empty',
      message: `No pod can start, because the kubelet refuses ${path} (resolvConf) with "nameserver list is empty".`,
      evidence: blank.map(({ source }) => source),
      fix:
        blank.length < nameservers.length
          ? {
              text: `Comment out that nameserver line of ${path}.`,
              steps: blank.map(({ source }) => commentOut(source)),
            }
          : `Give that nameserver line of ${path} an address.`,
    },
  ];
}

function podDnsProblems(node: ThisNode, resolver: PodResolver): Problem[] {
  const { path, source, nameservers } = resolver;
  const problems = [...loopback(node, resolver), ...longSearch(node, resolver)];
  if (nameservers.length === 0) {
    problems.push({
      cause: 'resolv-conf-empty',
      summary: 'pods get no name server from the host',
      message: `${path} (resolvConf) lists no name server, so CoreDNS on this node has nowhere to forward to, and exits.`,
      evidence: [source, { path }],
      fix: `Give the host a name server, through DHCP or its network settings, so that ${path} lists it.`,
      transient: true,
    });
  }
  if (new Set(nameservers.map(({ address }) => address)).size > MOST_NAMESERVERS) {
    problems.push({
      cause: 'too-many-name-servers',
      message: `${path} lists ${nameservers.length} name servers. The kubelet drops the rest, and logs "Nameserver limits exceeded" for each pod.`,
      evidence: nameservers.slice(MOST_NAMESERVERS).map((one) => one.source),
      fix: { text: `Keep at most ${MOST_NAMESERVERS} in ${path}.`, alternatives: SHORTER_FILE },
    });
  }
  return problems;
}

function loopback({ kubelet }: ThisNode, { path, source, nameservers, alternative }: PodResolver): Problem[] {
  const local = nameservers.slice(0, MOST_NAMESERVERS).filter(({ address = '' }) => isLoopback(address));
  // kubeadm itself chooses the list of systemd-resolved when it writes the config.
  if (local.length === 0 || (kubelet.awaited && alternative === RESOLVED_LIST)) return [];
  return [
    {
      cause: 'name-server-loopback',
      message: `${path} (resolvConf) lists ${local[0]?.address}, which in a pod is the pod itself. CoreDNS on this node will forward to itself, detect the loop and exit.`,
      evidence: [source, ...local.map((one) => one.source)],
      fix: alternative === RESOLVED_LIST ? howToSet(kubelet, 'resolvConf', RESOLVED_LIST) : REPOINT,
    },
  ];
}

function longSearch({ kubelet }: ThisNode, { path, search }: PodResolver): Problem[] {
  const expanded = kubelet.gate('ExpandedDNSConfig')?.value ?? (!kubelet.version || atLeast(kubelet.version, '1.26'));
  const { domains, characters } = SEARCH_LIMITS[expanded ? 'expanded' : 'old'];
  if (!search || (search.domains.length <= domains && search.domains.join(' ').length <= characters)) return [];
  return [
    {
      cause: 'too-many-search-domains',
      message: `${path} has ${search.domains.length} search domains, and this kubelet passes on at most ${domains}, of ${characters} characters in all.`,
      evidence: [search.source],
      fix: { text: `Shorten the search line of ${path}.`, alternatives: SHORTER_FILE },
    },
  ];
}
