import { listed } from '../../model/text.ts';
import { editCommand } from '../edit-command.ts';
import { NSSWITCH } from '../system/nsswitch.ts';
import { isWithin } from './names.ts';
import { isStub, RESOLV_CONF, RESOLVED_UNIT, type Resolver, serversInUse } from './resolver.ts';
import type { Route } from './route.ts';
import { type Trouble, whereServersAreSet } from './trouble.ts';

type Rule = (setup: Resolver, route: Route, name: string) => Trouble | undefined;

/** What the files alone show to be wrong with a lookup that the hosts file does not answer. The first cause wins. */
export function setupTrouble(setup: Resolver, route: Route, name: string): Trouble | undefined {
  for (const rule of [neverAsksDns, noServer, deadStub, noUpstream, bypassed, multicastName, hiddenFromGlibc]) {
    const trouble = rule(setup, route, name);
    if (trouble) return trouble;
  }
  return undefined;
}

function askDnsFirst({ order }: Resolver): Pick<Trouble, 'fix' | 'commands'> {
  const others = order.sources.map(({ name }) => name).filter((name) => name !== 'files' && name !== 'dns');
  const line = ['hosts: files dns', ...others.filter((name) => /^\w+$/.test(name))].join(' ');
  return {
    fix: `Change the line in ${NSSWITCH} to "${line}".`,
    commands: order.source && [editCommand(NSSWITCH, `${order.source.line}c ${line}`)],
  };
}

const neverAsksDns: Rule = (setup, { dns, resolve, others }, name) => {
  if (dns || resolve) return undefined;
  const rest = others.length > 0 ? `, so only ${listed(others)} can supply it` : '';
  return {
    fatal: others.length === 0,
    summary: `${NSSWITCH} never gets to DNS`,
    reason: `The hosts line of ${NSSWITCH} ends before any name server is asked, and /etc/hosts does not supply ${name}${rest}.`,
    evidence: [setup.order.source],
    ...askDnsFirst(setup),
  };
};

function relink({ spareList }: Resolver): Pick<Trouble, 'fix' | 'commands'> | undefined {
  if (!spareList) return undefined;
  return {
    fix: `Link ${RESOLV_CONF} to ${spareList}, which lists this host's name servers.`,
    commands: [`ln -sfn ${spareList} ${RESOLV_CONF}`],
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
    ? { fix: 'Remove the byte order mark.', commands: [editCommand(RESOLV_CONF, '1s/^\\xef\\xbb\\xbf//')] }
    : {
        fix: `Write each such line of ${RESOLV_CONF} as "nameserver ADDRESS", with one IP address and no port, comma or quotes.`,
      };
  return {
    fatal: !standsIn || confProblem !== undefined,
    summary: 'no name server is configured',
    reason: `${RESOLV_CONF} ${state}${hint}. Lookups then go to this host itself, and fail with "lookup NAME on [::1]:53 ... connection refused".${standsIn ? ONLY_THROUGH_GLIBC : ''}`,
    evidence: lost ? conf.lost.slice(0, 3).map(({ source }) => source) : [{ path: RESOLV_CONF }],
    transient: !lost,
    ...(lost ? rewrite : (relink(setup) ?? { fix: `Give this host a name server ${whereServersAreSet(setup)}.` })),
  };
};

const deadStub: Rule = (setup, route) => {
  const { mask, stubOff, expected } = setup.resolved;
  const servers = serversInUse(setup);
  if (servers.length === 0 || !servers.every(isStub) || (expected && !mask && !stubOff)) return undefined;
  const standsIn = resolvedStandsIn(setup, route);
  const state = stubOff ? 'has DNSStubListener turned off' : mask ? 'is masked' : 'is neither running nor enabled';
  const start = [...(mask ? [`systemctl unmask ${RESOLVED_UNIT}`] : []), `systemctl enable --now ${RESOLVED_UNIT}`];
  const remedy = stubOff
    ? (relink(setup) ?? { fix: `Remove that setting from ${stubOff.path}, and restart systemd-resolved.` })
    : { fix: `Start systemd-resolved, or name a real server in ${RESOLV_CONF}.`, commands: start };
  return {
    fatal: !standsIn && Boolean(mask ?? stubOff),
    summary: `nothing serves the stub address in ${RESOLV_CONF}`,
    reason: `${RESOLV_CONF} names only ${servers[0]?.address}, the stub of systemd-resolved, which ${state}.${standsIn ? ONLY_THROUGH_GLIBC : ''}`,
    evidence: [servers[0]?.source, stubOff ?? mask],
    ...remedy,
  };
};

const noUpstream: Rule = (setup, { onlyResolved }) => {
  const { upstream } = setup.resolved;
  if (!onlyResolved || upstream?.servers.length !== 0) return undefined;
  const ownList = serversInUse(setup).some((server) => !isStub(server));
  if (ownList) return undefined;
  return {
    fatal: true,
    summary: 'no name server is configured',
    reason: `Lookups go to systemd-resolved, which has no name server to ask: ${upstream.path} lists none.`,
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
    fatal: false,
    summary: `${NSSWITCH} bypasses a name server of ${RESOLV_CONF}`,
    reason: `${NSSWITCH} takes the answer of systemd-resolved as final, and that does not ask ${addresses}. The lookup fails if ${name} is known only there.`,
    evidence: [setup.order.source, ...unasked.map(({ source }) => source), { path: upstream.path }],
    ...askDnsFirst(setup),
  };
};

const multicastName: Rule = ({ resolved, order }, { onlyResolved }, name) => {
  if (!onlyResolved || !isWithin(name, 'local')) return undefined;
  if (resolved.domains.some((domain) => isWithin(name, domain))) return undefined;
  const domain = name.slice(name.indexOf('.') + 1);
  return {
    fatal: false,
    summary: 'systemd-resolved keeps .local names from DNS',
    reason: `systemd-resolved sends a name under .local to a name server only if a search or routing domain covers it, and none is seen for ${name}.`,
    evidence: [order.source, { path: resolved.upstream?.path ?? RESOLV_CONF }],
    fix: `Add Domains=${domain} under [Resolve] in /etc/systemd/resolved.conf, and restart systemd-resolved.`,
  };
};

export const hiddenFromGlibc: Rule = (setup, { dns }) => {
  const { servers } = setup.conf;
  if (!dns || servers.length === 0 || !servers.every((server) => server.hiddenFromGlibc)) return undefined;
  const cause = servers[0]?.hiddenFromGlibc === 'indent' ? 'are indented' : 'end in a carriage return (CRLF)';
  return {
    fatal: false,
    summary: `glibc ignores the name servers in ${RESOLV_CONF}`,
    reason: `The nameserver lines of ${RESOLV_CONF} ${cause}. Go's own resolver reads them, but for glibc this host has no name server.`,
    evidence: servers.slice(0, 3).map(({ source }) => source),
    fix: 'Remove the carriage returns and leading spaces.',
    commands: [editCommand(RESOLV_CONF, 's/\\r$//; s/^[[:space:]]*//')],
  };
};
