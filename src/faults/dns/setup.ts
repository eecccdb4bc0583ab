import { isWithin } from '../../facts/dns/names.ts';
import { isStub, RESOLV_CONF, RESOLVED_UNIT, type Resolver, serversInUse } from '../../facts/dns/resolver.ts';
import { glibcSeesNoServer, type Route } from '../../facts/dns/route.ts';
import { NSSWITCH } from '../../facts/system/nsswitch.ts';
import { type Fix, link, replaceLine, strip, systemctl } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { whereServersAreSet } from './wording.ts';

type Rule = (setup: Resolver, route: Route, name: string) => Problem | undefined;

/** What the files alone show to be wrong with a lookup that the hosts file does not answer. The first cause wins. */
export function setupProblem(setup: Resolver, route: Route, name: string): Problem | undefined {
  for (const rule of [neverAsksDns, noServer, deadStub, noUpstream, bypassed, multicastName, hiddenFromGlibc]) {
    const problem = rule(setup, route, name);
    if (problem) return problem;
  }
  return undefined;
}

function askDnsFirst({ order }: Resolver): Fix {
  const others = order.sources.map(({ name }) => name).filter((name) => name !== 'files' && name !== 'dns');
  const line = ['hosts: files dns', ...others.filter((name) => /^\w+$/.test(name))].join(' ');
  return {
    text: `Change the line in ${NSSWITCH} to "${line}".`,
    steps: order.source && [replaceLine(order.source, line)],
  };
}

const neverAsksDns: Rule = (setup, { dns, resolve, others }, name) => {
  if (dns || resolve) return undefined;
  const rest = others.length > 0 ? `, so only ${listed(others)} can supply it` : '';
  return {
    stops: others.length === 0 ? 'cluster' : undefined,
    cause: 'nsswitch-skips-dns',
    summary: `${NSSWITCH} never gets to DNS`,
    message: `The hosts line of ${NSSWITCH} ends before any name server is asked, and /etc/hosts does not supply ${name}${rest}.`,
    evidence: [setup.order.source],
    fix: askDnsFirst(setup),
  };
};

function relink({ spareList }: Resolver): Fix | undefined {
  if (!spareList) return undefined;
  return {
    text: `Link ${RESOLV_CONF} to ${spareList}, which lists this host's name servers.`,
    steps: [link(RESOLV_CONF, spareList)],
  };
}

/** A program that goes through the module of systemd-resolved does not need /etc/resolv.conf. */
function resolvedStandsIn({ resolved }: Resolver, { resolve }: Route): boolean {
  return resolve && resolved.upstream?.servers.length !== 0;
}

const ONLY_THROUGH_GLIBC = ' Only programs that go through glibc get an answer, from systemd-resolved.';

const noServer: Rule = (setup, route) => {
  const { conf, confProblem, linkTarget, localServer } = setup;
  if (conf.servers.length > 0 || localServer) return undefined;
  const standsIn = resolvedStandsIn(setup, route);
  const [lost] = conf.lost;
  const state = confProblem ?? `${linkTarget ? `leads to ${linkTarget}, which ` : ''}has no usable nameserver line`;
  const mark = lost?.cause === 'byte-order-mark';
  const hint = mark ? ': a byte order mark hides its first line' : '';
  const rewrite = mark
    ? { text: 'Remove the byte order mark.', steps: [strip(RESOLV_CONF, 'byte-order-mark')] }
    : `Write each such line of ${RESOLV_CONF} as "nameserver ADDRESS", with one IP address and no port, comma or quotes.`;
  return {
    stops: !standsIn || confProblem !== undefined ? 'cluster' : undefined,
    cause: 'no-name-server',
    summary: 'no name server is configured',
    message: `${RESOLV_CONF} ${state}${hint}. Lookups then go to this host itself, and fail with "lookup NAME on [::1]:53 ... connection refused".${standsIn ? ONLY_THROUGH_GLIBC : ''}`,
    evidence: lost ? conf.lost.slice(0, 3).map(({ source }) => source) : [{ path: RESOLV_CONF }],
    transient: !lost,
    fix: lost ? rewrite : (relink(setup) ?? `Give this host a name server ${whereServersAreSet(setup)}.`),
  };
};

const deadStub: Rule = (setup, route) => {
  const { mask, stubOff, expected } = setup.resolved;
  const servers = serversInUse(setup);
  if (servers.length === 0 || !servers.every(isStub) || (expected && !mask && !stubOff)) return undefined;
  const standsIn = resolvedStandsIn(setup, route);
  const state = stubOff ? 'has DNSStubListener turned off' : mask ? 'is masked' : 'is neither running nor enabled';
  const steps = [...(mask ? [systemctl('unmask', RESOLVED_UNIT)] : []), systemctl('enable', RESOLVED_UNIT, '--now')];
  const fix = stubOff
    ? (relink(setup) ?? `Remove that setting from ${stubOff.path}, and restart systemd-resolved.`)
    : { text: 'Start systemd-resolved.', steps, alternatives: [`Name a real server in ${RESOLV_CONF}.`] };
  return {
    stops: ((!standsIn && mask) ?? stubOff) ? 'cluster' : undefined,
    cause: 'no-name-server',
    summary: `nothing serves the stub address in ${RESOLV_CONF}`,
    message: `${RESOLV_CONF} names only ${servers[0]?.address}, the stub of systemd-resolved, which ${state}.${standsIn ? ONLY_THROUGH_GLIBC : ''}`,
    evidence: [servers[0]?.source, stubOff ?? mask],
    fix,
  };
};

const noUpstream: Rule = (setup, { onlyResolved }) => {
  const { upstream } = setup.resolved;
  if (!onlyResolved || upstream?.servers.length !== 0) return undefined;
  const ownList = serversInUse(setup).some((server) => !isStub(server));
  if (ownList) return undefined;
  return {
    stops: 'cluster',
    cause: 'no-name-server',
    summary: 'no name server is configured',
    message: `Lookups go to systemd-resolved, which has no name server to ask: ${upstream.path} lists none.`,
    evidence: [{ path: upstream.path }, serversInUse(setup)[0]?.source],
    fix: `Give this host a name server ${whereServersAreSet(setup)}.`,
    transient: true,
  };
};

const bypassed: Rule = (setup, { dns, resolve }, name) => {
  const { upstream } = setup.resolved;
  if (dns || !resolve || !upstream) return undefined;
  const known = new Set(upstream.servers.map(({ address }) => address));
  const unasked = serversInUse(setup).filter((server) => !isStub(server) && !known.has(server.address));
  if (unasked.length === 0) return undefined;
  const addresses = listed(unasked.map(({ address }) => address));
  return {
    cause: 'nsswitch-skips-dns',
    summary: `${NSSWITCH} bypasses a name server of ${RESOLV_CONF}`,
    message: `${NSSWITCH} takes the answer of systemd-resolved as final, and that does not ask ${addresses}. The lookup fails if ${name} is known only there.`,
    evidence: [setup.order.source, ...unasked.map(({ source }) => source), { path: upstream.path }],
    fix: askDnsFirst(setup),
  };
};

const multicastName: Rule = ({ resolved, order }, { onlyResolved }, name) => {
  if (!onlyResolved || !isWithin(name, 'local')) return undefined;
  if (resolved.domains.some((domain) => isWithin(name, domain))) return undefined;
  const domain = name.slice(name.indexOf('.') + 1);
  return {
    cause: 'lookup-loses-answer',
    summary: 'systemd-resolved keeps .local names from DNS',
    message: `systemd-resolved sends a name under .local to a name server only if a search or routing domain covers it, and none is seen for ${name}.`,
    evidence: [order.source, { path: resolved.upstream?.path ?? RESOLV_CONF }],
    fix: `Add Domains=${domain} under [Resolve] in /etc/systemd/resolved.conf, and restart systemd-resolved.`,
  };
};

export const hiddenFromGlibc: Rule = (setup, route) => {
  const { servers } = setup.conf;
  if (!glibcSeesNoServer(setup, route)) return undefined;
  const why = servers[0]?.hiddenFromGlibc === 'indent' ? 'are indented' : 'end in a carriage return (CRLF)';
  return {
    cause: 'no-name-server',
    summary: `glibc ignores the name servers in ${RESOLV_CONF}`,
    message: `The nameserver lines of ${RESOLV_CONF} ${why}. Go's own resolver reads them, but for glibc this host has no name server.`,
    evidence: servers.slice(0, 3).map(({ source }) => source),
    fix: {
      text: 'Remove the carriage returns and leading spaces.',
      steps: [strip(RESOLV_CONF, 'carriage-returns'), strip(RESOLV_CONF, 'indentation')],
    },
  };
};
