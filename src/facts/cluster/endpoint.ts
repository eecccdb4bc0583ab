import { ifCaptured } from '../../host/host.ts';
import { Broken, NotApplicable } from '../../model/errors.ts';
import { type Evidence, locator, type Sourced } from '../../model/evidence.ts';
import { isLoopback } from '../dns/names.ts';
import { type Attempt, attempt, type Fact, type Host, optional } from '../fact.ts';
import { layout } from '../installer/layout.ts';
import { kubeletInstalled } from '../kubelet/launch.ts';
import { stage } from '../kubelet/stage.ts';
import { type Kubeconfig, kubeconfigFile } from './kubeconfig.ts';
import { kubeconfigs } from './kubeconfigs.ts';

/** Where the API server is. */
export interface Endpoint {
  /** A name or an address, without brackets. */
  host: string;
  port: number;
  tls: boolean;
  /** None if it comes from --api-server or the agent's config. */
  source?: Evidence;
  /** Says what the kubelet trusts. */
  kubeconfig?: Kubeconfig;
}

/** As client-go, which takes a URL or a bare host:port. */
export function parseEndpoint(server: string): Endpoint | undefined {
  const [, scheme = 'https', authority = ''] = /^(?:([a-z][a-z\d+.-]*):\/\/)?([^/?#]*)/i.exec(server) ?? [];
  const [, bracketed, plain, port] =
    /^(?:\[([^\]]+)\]|([^\s:[\]{}\\^`|]+))(?::(\d*))?$/.exec(authority.split('@').at(-1) ?? '') ?? [];
  const [host, tls] = [bracketed ?? plain, scheme.toLowerCase() === 'https'];
  if (!host || !/^https?$/i.test(scheme) || Number(port) > 65_535) return undefined;
  return { host: host.toLowerCase(), port: Number(port) || (tls ? 443 : 80), tls };
}

const OKD_KUBECONFIGS = [
  '/opt/openshift/auth/kubeconfig-kubelet',
  '/var/lib/kubelet/kubeconfig',
  '/etc/kubernetes/kubeconfig',
];
const USUAL_KUBECONFIGS = ['/etc/kubernetes/kubelet.conf', '/etc/kubernetes/bootstrap-kubelet.conf'];

/** Where else OKD writes the internal name. The first group is the host, or a URL. */
const OKD_MENTIONS: readonly [string, RegExp][] = [
  ['/etc/kubernetes/apiserver-url.env', /^KUBERNETES_SERVICE_HOST=["']?([\w.-]+)/m],
  [
    '/opt/openshift/manifests/cluster-infrastructure-02-config.yml',
    /\bapiServerInternalURI"?: *["']?https:\/\/([\w.-]+)/,
  ],
  ['/usr/local/bin/bootkube.sh', /\bAPI_INT_SERVER_URL=["']?(?:https:\/\/)?(api-int\.[\w.-]+)/],
];

/** Found without the kubelet's help where need be, since a host that has not pivoted has none. */
export const apiEndpoint: Fact<Endpoint> = async ({ host, settings, get }) => {
  const given = settings.apiServer && parseEndpoint(settings.apiServer);
  const { value: own, gap } = await get(attempt(kubeconfigs));
  const notJoined = (await get(optional(stage))) === 'not-joined';
  // What is left of an earlier cluster says nothing of the one that is to be joined.
  if (given) return { ...given, kubeconfig: settings.join ? undefined : own?.active };

  await get(kubeletInstalled);
  if (notJoined)
    throw new NotApplicable('the node has not joined, so its API server is not known; name it with --api-server');
  const okd = (await get(layout)) === 'okd';
  const fromKubelet = own?.active && endpointOf(own.active);
  if (fromKubelet && !(okd && isLoopback(fromKubelet.host))) return fromKubelet;
  if (okd || gap instanceof Broken) {
    const guesses = okd ? OKD_KUBECONFIGS : USUAL_KUBECONFIGS;
    const files = await Promise.all(guesses.map((path) => get(attempt(() => host.digest(kubeconfigFile, path)))));
    const found = firstEndpoint(files, okd) ?? (okd ? mentionedByOkd(host) : undefined) ?? fromKubelet;
    if (found) return found;
    const hidden = files.find((file) => file.gap)?.gap;
    if (hidden) throw hidden;
  }
  if (gap) throw gap;
  if (!own.active) throw new NotApplicable('the kubelet is given no kubeconfig, so it has no API server');
  throw new Broken('credentials', `${own.active.path} names no usable API server`);
};

function endpointOf(kubeconfig: Kubeconfig): Endpoint | undefined {
  const endpoint = kubeconfig.server && parseEndpoint(kubeconfig.server.value);
  return endpoint && { ...endpoint, source: kubeconfig.server?.source, kubeconfig };
}

function firstEndpoint(files: readonly Attempt<Kubeconfig>[], remote: boolean): Endpoint | undefined {
  return files.map(({ value }) => value && endpointOf(value)).find((one) => one && !(remote && isLoopback(one.host)));
}

function mentionedByOkd(host: Host): Endpoint | undefined {
  const mention = ([path, pattern]: readonly [string, RegExp]): Sourced<string>[] => {
    const text = ifCaptured(() => host.read(path).text) ?? '';
    const match = pattern.exec(text);
    return match?.[1] ? [{ value: match[1], source: locator(path, text)(match.index) }] : [];
  };
  const [first] = OKD_MENTIONS.flatMap(mention);
  return first && { host: first.value, port: 6443, tls: true, source: first.source };
}
