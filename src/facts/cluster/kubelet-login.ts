import type { Files } from '../../host/host.ts';
import type { Login } from '../../host/probes/api-request.ts';
import { Broken, NotApplicable } from '../../model/errors.ts';
import { type Fact, optional } from '../fact.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { runOf } from '../kubelet/running.ts';
import { stage } from '../kubelet/stage.ts';
import { type Ask, clientOf } from './api-client.ts';
import { apiContact } from './api-server.ts';
import type { Usable } from './client-state.ts';
import { kubeletClient } from './credentials.ts';
import { parseEndpoint } from './endpoint.ts';
import { loginOf } from './kubeconfig.ts';

export interface KubeletLogin {
  state: Usable;
  ask: Ask;
}

export function pairIn(files: Files, path: string): Login {
  const { text } = files.read(path);
  return { cert: text, key: text };
}

/** The server of the kubelet's kubeconfig, and no other, with the login that the kubelet will use there. */
export const kubeletLogin: Fact<KubeletLogin> = async ({ host, get }) => {
  if (!host.live) throw new NotApplicable('needs a running host');
  if ((await get(optional(stage))) === 'bootstrap') throw new NotApplicable('a bootstrap host is no node');
  const state = await get(kubeletClient);
  if (state.kind === 'standalone') throw new NotApplicable('the kubelet is standalone');
  if (state.kind === 'unusable' || state.kind === 'doubtful')
    throw new Broken('credentials', 'the kubelet has no login');
  const { kubeconfig } = state;
  if (kubeconfig.login === 'plugin' || kubeconfig.login === 'password')
    throw new NotApplicable(`the kubelet logs in with a ${kubeconfig.login}, which the agent never uses`);

  const api = await get(apiContact);
  const own = parseEndpoint(kubeconfig.server?.value ?? '');
  if (own?.host !== api.endpoint.host || own.port !== api.endpoint.port)
    throw new NotApplicable("the kubelet's login goes only to the server of its kubeconfig");
  if (api.contact.outcome !== 'served' || api.distrust)
    throw new Broken('api-server', 'the API server cannot be asked');
  const trusted = api.verified && !kubeconfig.insecure ? kubeconfig.trusted : undefined;
  if (!own.tls || (kubeconfig.login && !trusted))
    throw new NotApplicable('the kubeconfig has no CA to verify the server with, so the login is not sent');

  const stored = state.kind === 'ready' ? state.stored : undefined;
  const login = (files: Files): Login => ({ ...loginOf(files, kubeconfig.path), ...(stored && pairIn(files, stored)) });
  return { state, ask: clientOf(host, api, trusted, { as: kubeconfig.path, login }) };
};

/** For how long the kubelet has been running. Undefined if it is not, or that cannot be seen. */
export const kubeletAgeMs: Fact<number | undefined> = async ({ get }) =>
  (await get(optional(runOf(await get(kubeletUnit)))))?.since?.age;
