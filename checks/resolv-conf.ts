import { defineCheck, orElse } from '../src/facts/check.ts';
import { type PodResolver, RESOLVED_LIST } from '../src/facts/node/pod-resolver.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { isLoopback } from '../src/facts/system/addresses.ts';
import { unreportedPodResolver } from '../src/faults/cluster/pod-resolver.ts';
import { type Finding, fail, pass, warn } from '../src/model/finding.ts';
import { counted, shellQuote } from '../src/model/text.ts';
import { atLeast } from '../src/model/version.ts';

const MOST_NAMESERVERS = 3;
/** The kubelet puts three domains of the cluster first. */
const SEARCH_LIMITS = { old: { domains: 3, characters: 256 }, expanded: { domains: 29, characters: 2048 } };

export default defineCheck({
  id: 'resolv-conf',
  title: 'the kubelet can read the resolver file that it hands to pods, and that file works in a pod',
  needs: { node: thisNode, resolver: unreportedPodResolver },
  judge({ node, resolver }) {
    const { path, source, problem, nameservers } = resolver;
    if (problem) return forStage(node, [unreadable(node, resolver)]);
    const findings = [...blankLines(resolver), ...(node.clustered ? doubts(node, resolver) : [])];
    const fine = pass(`pods take ${counted(nameservers.length, 'name server')} from ${path}`, { evidence: [source] });
    return forStage(node, orElse(findings, fine));
  },
});

function unreadable({ kubelet }: ThisNode, { path, source, problem, awaits, alternative }: PodResolver): Finding {
  // systemd-resolved runs, and writes no stub file because its listener is off.
  const staleLink = alternative === RESOLVED_LIST && problem?.includes('stub-resolv.conf');
  const relink = {
    fix: `Link ${path} to ${RESOLVED_LIST}.`,
    commands: [`ln -sfn ${RESOLVED_LIST} ${shellQuote(path)}`],
  };
  const remedy = staleLink ? relink : alternative && kubelet.howToSet('resolvConf', alternative);
  const rewrite = `make ${path} a plain file with a nameserver line`;
  const isOfResolved = !staleLink && `${path} ${problem}`.includes('systemd/resolve/');
  const choices = isOfResolved ? ['enable and start systemd-resolved, which writes that file'] : [];
  if (!path.startsWith('/run/')) choices.push(rewrite);
  else if (!remedy) choices.push('point resolvConf at a file that lists the name servers');
  const otherwise = choices.join(', or ');
  const details = {
    summary: `${path}, which resolvConf names, cannot be read`,
    message: `No pod can start, because ${path} (resolvConf), which the kubelet reads for each, ${problem}.`,
    evidence: [source, { path }],
    fix: remedy ? `${remedy.fix}${otherwise && ` Or ${otherwise}.`}` : `To give pods their DNS settings, ${otherwise}.`,
    commands: remedy ? remedy.commands : undefined,
  };
  if (!awaits) return fail({ ...details, effect: 'pods' });
  return warn({
    ...details,
    summary: `${awaits} has yet to write the file that resolvConf names`,
    message: `No pod can start until ${awaits} has written ${path}, which the kubelet reads for each (resolvConf).`,
    fix: `Start ${awaits}.`,
    commands: [`systemctl start ${awaits}`],
    transient: true,
  });
}

function blankLines({ path, nameservers }: PodResolver): Finding[] {
  const blank = nameservers.filter(({ address }) => !address);
  if (blank.length === 0) return [];
  return [
    fail({
      effect: 'pods',
      summary: 'a nameserver line has no address',
      message: `No pod can start, because the kubelet refuses ${path} (resolvConf) with "nameserver list is empty".`,
      evidence: blank.map(({ source }) => source),
      fix: `Give that nameserver line of ${path} an address, or remove it.`,
    }),
  ];
}

function doubts(node: ThisNode, resolver: PodResolver): Finding[] {
  const { path, source, nameservers } = resolver;
  const findings = [...loopback(node, resolver), ...longSearch(node, resolver)];
  if (nameservers.length === 0) {
    findings.push(
      warn({
        summary: 'pods get no name server from the host',
        message: `${path} (resolvConf) lists no name server, so CoreDNS on this node has nowhere to forward to, and exits.`,
        evidence: [source, { path }],
        fix: `Give the host a name server, through DHCP or its network settings, so that ${path} lists it.`,
        transient: true,
      }),
    );
  }
  if (new Set(nameservers.map(({ address }) => address)).size > MOST_NAMESERVERS) {
    findings.push(
      warn({
        summary: `pods get only ${MOST_NAMESERVERS} of the host's name servers`,
        message: `${path} lists ${nameservers.length} name servers. The kubelet drops the rest, and logs "Nameserver limits exceeded" for each pod.`,
        evidence: nameservers.slice(MOST_NAMESERVERS).map((one) => one.source),
        fix: `Keep at most ${MOST_NAMESERVERS} in ${path}, or point resolvConf at a shorter file.`,
      }),
    );
  }
  return findings;
}

function loopback({ kubelet }: ThisNode, { path, source, nameservers, alternative }: PodResolver): Finding[] {
  const local = nameservers.slice(0, MOST_NAMESERVERS).filter(({ address = '' }) => isLoopback(address));
  // kubeadm itself chooses the list of systemd-resolved when it writes the config.
  if (local.length === 0 || (kubelet.awaited && alternative === RESOLVED_LIST)) return [];
  const remedy =
    alternative === RESOLVED_LIST
      ? kubelet.howToSet('resolvConf', RESOLVED_LIST)
      : { fix: 'Point resolvConf at a file that lists the upstream name servers, then restart the kubelet.' };
  return [
    warn({
      summary: 'pods get a loopback name server',
      message: `${path} (resolvConf) lists ${local[0]?.address}, which in a pod is the pod itself. CoreDNS on this node will forward to itself, detect the loop and exit.`,
      evidence: [source, ...local.map((one) => one.source)],
      ...remedy,
    }),
  ];
}

function longSearch({ kubelet }: ThisNode, { path, search }: PodResolver): Finding[] {
  const expanded = kubelet.gate('ExpandedDNSConfig')?.value ?? (!kubelet.version || atLeast(kubelet.version, '1.26'));
  const { domains, characters } = SEARCH_LIMITS[expanded ? 'expanded' : 'old'];
  if (!search || (search.domains.length <= domains && search.domains.join(' ').length <= characters)) return [];
  return [
    warn({
      summary: "pods get only part of the host's search domains",
      message: `${path} has ${search.domains.length} search domains, and this kubelet passes on at most ${domains}, of ${characters} characters in all.`,
      evidence: [search.source],
      fix: `Shorten the search line of ${path}, or point resolvConf at a shorter file.`,
    }),
  ];
}
