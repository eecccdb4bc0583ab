import { defineCheck, orElse } from '../src/facts/check.ts';
import { optional } from '../src/facts/fact.ts';
import type { Remedy } from '../src/facts/kubelet/edits.ts';
import { addressIsForeign, overlap, type PortReview, portReviews } from '../src/facts/node/ports.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import type { Listener } from '../src/facts/system/listeners.ts';
import type { Process } from '../src/facts/system/processes.ts';
import { type Finding, fail, pass, unknown, warn } from '../src/model/finding.ts';
import { listed, shellQuote } from '../src/model/text.ts';

const needs = { node: thisNode, reviews: portReviews, foreign: optional(addressIsForeign) };

export default defineCheck({
  id: 'ports',
  title: "the kubelet's ports are free, or its own",
  needs,
  judge({ node, reviews, foreign }) {
    const findings = [
      ...(foreign ? [foreignAddress(node)] : []),
      ...sharedPort(node, reviews),
      ...reviews.flatMap((review) => review.rivals.slice(0, 1).map((rival) => taken(review, rival))),
    ];
    const ports = (held: boolean): string =>
      listed([...new Set(reviews.filter((review) => review.held === held).map(({ port }) => String(port)))]);
    const seen = [ports(false) && `free: ${ports(false)}`, ports(true) && `held by the node itself: ${ports(true)}`];
    return forStage(node, orElse(findings, pass(seen.filter(Boolean).join('; ') || 'the kubelet opens no port')));
  },
});

function foreignAddress({ kubelet }: ThisNode): Finding {
  const { value, source } = kubelet.get<string>('address');
  const remedy = kubelet.howToSet('address', '0.0.0.0');
  return fail({
    effect: 'kubelet',
    summary: "the kubelet's address is on no interface of this host",
    message: `The kubelet will exit at start with "cannot assign requested address", because its address is ${value}, which this host does not have.`,
    evidence: [source],
    fix: `${remedy.fix} If the kubelet must listen on ${value} alone, give an interface that address instead.`,
    commands: remedy.commands,
    transient: true,
  });
}

function sharedPort({ kubelet }: ThisNode, reviews: readonly PortReview[]): Finding[] {
  const [main, readOnly] = ['port', 'readOnlyPort'].map((key) => reviews.find(({ name }) => name === key));
  if (!main || main.port !== readOnly?.port) return [];
  return [
    fail({
      effect: 'kubelet',
      summary: 'port and readOnlyPort are the same',
      message: `The kubelet will exit at start, because it cannot open port ${main.port} twice.`,
      evidence: [main.source, readOnly.source],
      ...kubelet.howToSet('readOnlyPort', 0),
    }),
  ];
}

function eviction({ name, pid, unit = '' }: Process, { ofKubelet, port }: PortReview): Remedy {
  // On a control plane's port it is often the load balancer, which the cluster cannot do without.
  if (!ofKubelet) return { fix: `Move ${name} off port ${port}, or stop it if nothing needs it.` };
  const snap = /^snap\.([\w-]+)\..*\.service$/.exec(unit)?.[1];
  if (snap) return { fix: `Stop and disable the snap ${snap}.`, commands: [`snap stop --disable ${shellQuote(snap)}`] };
  // Stopping the runtime or the session manager that merely holds the owner would do far more harm.
  if (!/^(?!user@|ssh|cron|docker|containerd|crio).*\.service$/.test(unit))
    return { fix: `End ${name} with "kill ${pid}", or stop the container that it runs in.` };
  return {
    fix: `Stop and disable ${unit}. If the host needs it, move ${name} to another port instead.`,
    commands: [`systemctl disable --now ${shellQuote(unit)}`],
  };
}

function taken(review: PortReview, rival: Listener): Finding {
  const { name, ofKubelet, port, address, source } = review;
  const { owner, uid } = rival;
  // The node's own programs run as root, except for a control plane that is set up not to.
  if (!owner && (uid === 0 || !ofKubelet)) {
    return unknown(`port ${port} is in use, and its owner cannot be seen: it may be the node's own`, {
      evidence: [rival.source],
    });
  }
  const who = owner
    ? `${owner.name} (process ${owner.pid}${owner.unit ? `, in ${owner.unit}` : ''})`
    : `a program of user ${uid}`;
  const problem = {
    summary: `port ${port} is taken${owner ? ` by ${owner.name}` : ''}`,
    evidence: [source, rival.source, owner && { path: `/proc/${owner.pid}`, text: owner.name }],
    ...(owner
      ? eviction(owner, review)
      : { fix: `Find that program with "ss -ltnp sport = :${port}". Stop it, or move it to another port.` }),
  };
  if (!ofKubelet)
    return warn({
      ...problem,
      message: `The static pod ${name} cannot start, because ${who} listens on port ${port}.`,
    });
  if (name === 'healthzPort') {
    const message = `The kubelet runs without its health endpoint, because ${who} listens on its healthzPort, ${port}. kubeadm and monitoring ask that endpoint.`;
    return warn({ ...problem, message });
  }
  const message = `The kubelet will exit at start with "address already in use", because ${who} listens on the kubelet's ${name}, ${port}`;
  return overlap(address, rival.address) === 'yes'
    ? fail({ ...problem, effect: 'kubelet', message: `${message}.` })
    : warn({ ...problem, message: `${message}, unless that socket is for IPv6 only.` });
}
