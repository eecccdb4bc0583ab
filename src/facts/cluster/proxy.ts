import { CannotLook } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { redact } from '../../model/redact.ts';
import { attempt, type Fact } from '../fact.ts';
import { kubeletInstalled, kubeletLaunch, kubeletUnit } from '../kubelet/launch.ts';
import { type Environment, isOpaque } from '../syntax/argument.ts';
import { environmentOf } from '../systemd/environment.ts';
import { apiEndpoint, type Endpoint } from './endpoint.ts';
import { bypassesProxy } from './no-proxy.ts';

export interface ProxyVariable {
  name: string;
  /** Without any password. */
  value: string;
  source?: Evidence;
}

/** The way from the kubelet to its API server. */
export interface ApiRoute {
  endpoint: Endpoint;
  /** The variable that applies to the endpoint's scheme. */
  proxy?: ProxyVariable;
  noProxy?: ProxyVariable;
  /** A lower-case no_proxy that Go ignores, since NO_PROXY is set too. */
  shadowed?: ProxyVariable;
  /** The line that sets NO_PROXY, even if to nothing. */
  assignment?: Evidence;
  /** `chosen` is the kubeconfig's own proxy-url. */
  way: 'direct' | 'proxied' | 'chosen';
}

/** Before the pivot the kubelet has no launch, and its unit has an environment all the same. */
const kubeletEnvironment: Fact<Environment> = async ({ get }) => {
  await get(kubeletInstalled);
  const launch = await get(attempt(kubeletLaunch));
  return launch.value?.environment ?? (await get(environmentOf(await get(kubeletUnit)))).variables;
};

export const apiRoute: Fact<ApiRoute> = async ({ get }) => {
  const environment = await get(kubeletEnvironment);
  const endpoint = await get(apiEndpoint);
  if (endpoint.kubeconfig?.proxyUrl) return { endpoint, way: 'chosen' };
  const [proxy] = spellings(environment, endpoint.tls ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (!proxy) return { endpoint, way: 'direct' };
  const [noProxy, shadowed] = spellings(environment, 'NO_PROXY');
  const direct = bypassesProxy(noProxy?.value ?? '', endpoint.host, endpoint.port);
  const hidden = [proxy, noProxy].find((variable) => variable && isOpaque(variable.value));
  if (hidden && !direct) throw new CannotLook(`the kubelet's ${hidden.name} is only known at run time`);
  return {
    endpoint,
    proxy,
    noProxy,
    shadowed,
    assignment: environment.get('NO_PROXY')?.lines[0],
    way: direct ? 'direct' : 'proxied',
  };
};

/** Go takes the upper-case name, and the lower-case one only where that is empty. */
function spellings(environment: Environment, upper: string): ProxyVariable[] {
  return [upper, upper.toLowerCase()].flatMap((name) => {
    const { value = '', lines = [] } = environment.get(name) ?? {};
    const shown = upper === 'NO_PROXY' ? value : redact(`proxy=${value}`).slice('proxy='.length);
    return value === ''
      ? []
      : [{ name, value: shown, source: lines.find(({ text }) => text?.includes(name)) ?? lines[0] }];
  });
}
