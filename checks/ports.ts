import { defineCheck, type Outcome, orElse } from '../src/facts/check.ts';
import { optional } from '../src/facts/fact.ts';
import { addressIsForeign, overlap, type PortReview, portReviews } from '../src/facts/node/ports.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import type { Listener } from '../src/facts/system/listeners.ts';
import type { Process } from '../src/facts/system/processes.ts';
import { howToSet } from '../src/faults/kubelet/edits.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { pass, unknown } from '../src/model/finding.ts';
import { type Fix, run, systemctl } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';

/** Stopping the runtime or the login service that merely holds a port's owner would do far more harm. */
const HOLDS_OTHERS =
  /^(?:user@|ssh|openssh|dropbear|(?:serial-)?getty@|cron|systemd-|(?:snap\.)?docker|containerd|crio|podman)/;

const needs = { node: thisNode, reviews: portReviews, foreign: optional(addressIsForeign) };

export default defineCheck({
  id: 'ports',
  title: "the kubelet's ports are free, or its own",
  needs,
  judge({ node, reviews, foreign }) {
    const problems = [
      ...(foreign ? [foreignAddress(node)] : []),
      ...sharedPort(node, reviews),
      ...reviews.flatMap((review) => review.rivals.slice(0, 1).map((rival) => taken(review, rival))),
    ];
    const ports = (held: boolean): string =>
      listed([...new Set(reviews.filter((review) => review.held === held).map(({ port }) => String(port)))]);
    const seen = [ports(false) && `free: ${ports(false)}`, ports(true) && `held by the node itself: ${ports(true)}`];
    return forStage(node, orElse(problems, pass(seen.filter(Boolean).join('; ') || 'the kubelet opens no port')));
  },
});

function foreignAddress({ kubelet }: ThisNode): Problem {
  const { value, source } = kubelet.get<string>('address');
  return {
    stops: 'kubelet',
    cause: 'listen-address-not-local',
    summary: "the kubelet's address is on no interface of this host",
    message: `The kubelet will exit at start with "cannot assign requested address", because its address is ${value}, which this host does not have.`,
    evidence: [source],
    fix: {
      ...howToSet(kubelet, 'address', '0.0.0.0'),
      onlyIf: 'the kubelet may listen on every address of this host',
      alternatives: [`Give an interface the address ${value}.`],
    },
    transient: true,
  };
}

function sharedPort({ kubelet }: ThisNode, reviews: readonly PortReview[]): Problem[] {
  const [main, readOnly] = ['port', 'readOnlyPort'].map((key) => reviews.find(({ name }) => name === key));
  if (!main || main.port !== readOnly?.port) return [];
  return [
    {
      stops: 'kubelet',
      cause: 'port-used-twice',
      message: `The kubelet will exit at start, because it cannot open port ${main.port} twice.`,
      evidence: [main.source, readOnly.source],
      fix: howToSet(kubelet, 'readOnlyPort', 0),
    },
  ];
}

function freeing({ name, pid, unit = '' }: Process, { ofKubelet, port }: PortReview): Fix {
  // On a control plane's port it is often the load balancer, which the cluster cannot do without.
  if (!ofKubelet) return { text: `Move ${name} off port ${port}.`, alternatives: ['Stop it, if nothing needs it.'] };
  if (!unit.endsWith('.service') || HOLDS_OTHERS.test(unit))
    return { text: `End ${name} with "kill ${pid}".`, alternatives: ['Stop the container that it runs in, if any.'] };
  const snap = /^snap\.([\w-]+)\./.exec(unit)?.[1];
  const service = snap ? `the snap ${snap}` : unit;
  return {
    text: `Stop and disable ${service}.`,
    steps: [snap ? run('snap', 'stop', '--disable', snap) : systemctl('disable', unit, '--now')],
    onlyIf: `the host does not need ${service}, or any pods that it runs`,
    alternatives: [`Move ${name} to another port.`],
  };
}

function taken(review: PortReview, rival: Listener): Outcome {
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
  const problem: Omit<Problem, 'message'> = {
    cause: 'port-in-use',
    summary: `port ${port} is taken${owner ? ` by ${owner.name}` : ''}`,
    evidence: [source, rival.source, owner && { path: `/proc/${owner.pid}`, text: owner.name }],
    fix: owner
      ? freeing(owner, review)
      : `Find that program with "ss -ltnp sport = :${port}". Stop it, or move it to another port.`,
  };
  if (!ofKubelet)
    return {
      ...problem,
      message: `The static pod ${name} cannot start, because ${who} listens on port ${port}.`,
    };
  if (name === 'healthzPort') {
    const message = `The kubelet runs without its health endpoint, because ${who} listens on its healthzPort, ${port}. kubeadm and monitoring ask that endpoint.`;
    return { ...problem, message };
  }
  const message = `The kubelet will exit at start with "address already in use", because ${who} listens on the kubelet's ${name}, ${port}`;
  if (overlap(address, rival.address) === 'yes')
    return { ...problem, stops: 'kubelet' as const, message: `${message}.` };
  return { ...problem, message: `${message}, unless that socket is for IPv6 only.` };
}
