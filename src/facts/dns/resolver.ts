import { ifCaptured } from '../../host/host.ts';
import { NotCaptured } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, type Host, optional } from '../fact.ts';
import { parseUnitFile } from '../syntax/unit-file.ts';
import { hostName } from '../system/host-name.ts';
import { listenersOn } from '../system/listeners.ts';
import { type HostsOrder, NSSWITCH, parseHostsOrder } from '../system/nsswitch.ts';
import { dropInFiles, enabledUnits, lastSetting, listSetting, unitNamed } from '../systemd/unit.ts';
import { MOST_SERVERS, type NameServer, parseResolvConf, type ResolvConf } from './resolv-conf.ts';

export const RESOLV_CONF = '/etc/resolv.conf';
export const RESOLVED_UNIT = 'systemd-resolved.service';
const RESOLVED_SERVERS = '/run/systemd/resolve/resolv.conf';
const MANAGED_LISTS = [RESOLVED_SERVERS, '/run/NetworkManager/resolv.conf', '/run/resolvconf/resolv.conf'];
const LOCAL_SERVERS = /^(?:dnsmasq|named|bind9|unbound|coredns|kresd.*|pdns-recursor|dnscrypt-proxy)\.service$/;

export interface Resolved {
  /** The servers that it forwards to. Undefined unless it has run in this boot. */
  upstream?: ResolvConf;
  /** It runs, or will. */
  expected: boolean;
  mask?: Evidence;
  /** The line that turns off its listener on 127.0.0.53. */
  stubOff?: Evidence;
  /** Its search and routing domains. */
  domains: string[];
}

/** How this host is set up to resolve names. */
export interface Resolver {
  order: HostsOrder;
  conf: ResolvConf;
  /** Completes "/etc/resolv.conf ...", when it cannot be read. */
  confProblem?: string;
  /** Where /etc/resolv.conf leads, if it is a link. */
  linkTarget?: string;
  search: string[];
  resolved: Resolved;
  /** Another list of servers, kept by a program on this host, that /etc/resolv.conf could link to. */
  spareList?: string;
  /** A name server that is enabled or listens on this host, which resolvers fall back to. */
  localServer?: string;
  networkManager: boolean;
}

export const resolver: Fact<Resolver> = async (context) => {
  const { host, get } = context;
  const file = host.read(RESOLV_CONF);
  if (file.text === undefined && !ifCaptured(() => host.stat('/run/systemd')))
    throw new NotCaptured(`${RESOLV_CONF} is not in this tree, and may be written at boot`);
  const conf = parseResolvConf(RESOLV_CONF, file.text ?? '');
  const [enabled, name] = await Promise.all([get(enabledUnits), get(hostName)]);
  const { realPath } = host.stat(RESOLV_CONF);
  return {
    order: parseHostsOrder(host.read(NSSWITCH).text ?? ''),
    conf,
    confProblem: file.text === undefined ? file.problem : undefined,
    linkTarget: host.readLink(RESOLV_CONF) === undefined ? undefined : realPath,
    search: conf.search ?? (name?.includes('.') ? [name.slice(name.indexOf('.') + 1)] : []),
    resolved: await get(resolvedService),
    spareList: MANAGED_LISTS.find((path) => path !== realPath && listAt(host, path)?.servers.some(isRemote)),
    localServer:
      [...enabled].find((unit) => LOCAL_SERVERS.test(unit)) ??
      (conf.servers.length === 0 ? await get(optional(fallbackListener)) : undefined),
    networkManager: enabled.has('NetworkManager.service'),
  };
};

const fallbackListener: Fact<string | undefined> = ({ host }) => {
  const listeners = host.digest(listenersOn, { ports: [53], likelyPids: [], likelyNames: [], live: host.live });
  const found = listeners.find(({ address }) => ['127.0.0.1', '0.0.0.0', '::'].includes(address));
  return found && (found.owner?.name ?? "this host's own name server");
};

const resolvedService: Fact<Resolved> = async ({ host, get }) => {
  const folders = ['/etc', '/run', '/usr/lib'].map((top) => `${top}/systemd/resolved.conf.d`);
  const settings = ['/etc/systemd/resolved.conf', ...dropInFiles(host, folders)].flatMap(
    (path) => parseUnitFile(path, ifCaptured(() => host.read(path).text) ?? '').settings,
  );
  const stub = lastSetting(settings, 'Resolve', 'DNSStubListener');
  const unit = await get(optional(unitNamed(RESOLVED_UNIT)));
  const upstream = listAt(host, RESOLVED_SERVERS);
  const routed = listSetting(settings, 'Resolve', 'Domains').flatMap(({ value }) => value.match(/[^\s~]+/g) ?? []);
  return {
    upstream,
    expected: upstream !== undefined || (await get(enabledUnits)).has(RESOLVED_UNIT),
    mask: unit?.state === 'masked' && unit.path ? { path: unit.path } : undefined,
    stubOff: /^(?:no?|f(?:alse)?|off|0)$/i.test(stub?.value ?? '') ? stub?.source : undefined,
    domains: [...routed, ...(upstream?.search ?? [])],
  };
};

function listAt(host: Host, path: string): ResolvConf | undefined {
  const text = ifCaptured(() => host.read(path).text);
  return text === undefined ? undefined : parseResolvConf(path, text);
}

export function isStub({ address }: NameServer): boolean {
  return address === '127.0.0.53' || address === '127.0.0.54';
}

function isRemote(server: NameServer): boolean {
  return !isStub(server);
}

/** The servers of /etc/resolv.conf that are ever asked. */
export function serversInUse({ conf }: Resolver): NameServer[] {
  return conf.servers.slice(0, MOST_SERVERS);
}
