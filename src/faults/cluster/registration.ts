// What the API server says to the kubelet's own login.
import type { Outcome } from '../../facts/check.ts';
import { loadFlaw } from '../../facts/cluster/flaws.ts';
import { kubeconfigs } from '../../facts/cluster/kubeconfigs.ts';
import { type KubeletLogin, kubeletAgeMs, kubeletLogin } from '../../facts/cluster/kubelet-login.ts';
import { ownApiPod } from '../../facts/cluster/own-pod.ts';
import { newestRequest, nodeNamed } from '../../facts/cluster/questions.ts';
import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { SETTLING_MS } from '../../facts/kubelet/running.ts';
import { kubeletSettings } from '../../facts/kubelet/settings.ts';
import { nodeName } from '../../facts/node/node-name.ts';
import { dateText } from '../../facts/system/certificates.ts';
import type { ApiAnswer } from '../../host/probes/api-request.ts';
import { Broken, CannotLook } from '../../model/errors.ts';
import { pass } from '../../model/finding.ts';
import { move, restart } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { approval, renewal } from './credential-fixes.ts';
import { nodeOutcomes } from './node-status.ts';

export const REGISTRABLE = /^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?$/;

export const registration: Fact<Outcome[]> = async (context) => {
  const { get } = context;
  const login = await get(kubeletLogin);
  const { name } = await get(nodeName);
  if (!REGISTRABLE.test(name)) throw new Broken('node-name', 'no Node can have this name');
  const { state, ask } = login;
  const answer = state.kind === 'ready' ? await ask(nodeNamed(name)) : undefined;
  const refusal = answer ?? (await ask(newestRequest(name, 'client')));
  const { status = 0, trouble } = refusal;
  if (status >= 500) throw new Broken('api-server', `the API server answers ${status}`);
  if (![200, 401, 403, 404].includes(status)) throw new CannotLook(`the API server ${trouble ?? `answers ${status}`}`);

  const outcomes =
    status === 401
      ? [await unauthorized(context, login, refusal)]
      : status === 403
        ? [await forbidden(context, login, name, refusal)]
        : !answer
          ? [pass(`the API server accepts the login of ${state.kubeconfig.path}`, { basis: 'seen' })]
          : status === 404
            ? [await unregistered(context, login, name)]
            : await nodeOutcomes(context, name, answer);
  // A server that has just started refuses what it will allow in a moment.
  const pod = await get(optional(ownApiPod));
  return outcomes.map((one) =>
    'status' in one ? one : { ...one, basis: 'seen', stops: pod?.phase === 'starting' ? undefined : one.stops },
  );
};

async function unauthorized(
  { get }: FactContext,
  { state }: KubeletLogin,
  { time = 0 }: ApiAnswer<unknown>,
): Promise<Problem> {
  const kubelet = await get(kubeletSettings);
  const { kubeconfig } = state;
  const shared = { stops: 'cluster', transient: false, observed: '401 Unauthorized' } as const;
  const { certificate, stored } = state.kind === 'ready' ? state : { certificate: undefined, stored: undefined };
  if (!certificate) {
    const bootstraps = state.kind === 'bootstraps';
    const what = bootstraps && kubeconfig.login ? 'bootstrap token' : 'login';
    const newToken = kubelet.openshift
      ? `Copy ${kubeconfig.path} from a node that joined lately, and restart the kubelet.`
      : `Make a new token on a control-plane node (kubeadm token create), put it in ${kubeconfig.path}, and restart the kubelet.`;
    return {
      ...shared,
      cause: bootstraps && kubeconfig.login ? 'join-token-invalid' : 'credentials-refused',
      summary: `the API server refuses the kubelet's ${what}`,
      message: `The API server refuses the ${what} in ${kubeconfig.path}. It has expired, was deleted, or is from another cluster.`,
      evidence: [{ path: kubeconfig.path }],
      fix: bootstraps ? newToken : renewal(kubelet, kubeconfig.path),
    };
  }
  if (time > certificate.notAfter) {
    return {
      ...shared,
      cause: 'client-certificate-expired',
      message: `The API server refuses the kubelet's client certificate, which by its clock expired on ${dateText(certificate.notAfter)}. This host's clock is behind, so the kubelet has not renewed it.`,
      evidence: [stored ? { path: stored } : kubeconfig.certificate?.source],
    };
  }
  const { bootstrap } = await get(kubeconfigs);
  const refills = stored && kubeconfig.certificate?.path === stored && bootstrap && !loadFlaw(bootstrap);
  return {
    ...shared,
    cause: 'credentials-refused',
    summary: "the API server refuses the kubelet's client certificate",
    message: `The API server refuses the certificate in ${stored ?? kubeconfig.certificate?.label} (issued by ${certificate.issuer}). It is from an earlier cluster or another cluster, or the cluster's CA has been replaced since.`,
    evidence: [stored ? { path: stored } : kubeconfig.certificate?.source, kubeconfig.server?.source],
    fix: refills
      ? {
          text: `Move ${stored} aside, so that the kubelet asks for a new certificate with ${bootstrap.path}. ${approval(kubelet)}`,
          steps: [move(stored, `${stored}.old`), restart('kubelet')],
        }
      : `${stored ? `Move ${stored} aside. ` : ''}${renewal(kubelet, kubeconfig.path)}`,
  };
}

async function forbidden(
  { get }: FactContext,
  { state }: KubeletLogin,
  name: string,
  { message = '403 Forbidden' }: ApiAnswer<unknown>,
): Promise<Problem> {
  const bootstraps = state.kind === 'bootstraps';
  const { commonName = '', subject = '' } = (!bootstraps && state.certificate) || {};
  if (/^system:node:/.test(commonName) && commonName !== `system:node:${name}` && subject.includes('O=system:nodes'))
    throw new Broken(
      state.kind === 'ready' && state.stored ? 'node-name' : 'credentials',
      `its certificate is not for ${name}`,
    );
  const { openshift } = await get(kubeletSettings);
  return {
    cause: 'node-not-authorized',
    stops: 'cluster',
    summary: `the API server does not let the kubelet ${bootstraps ? 'ask for a certificate' : 'read its Node'}`,
    message: `The API server knows the login of ${state.kubeconfig.path}, and does not give it the rights of a ${bootstraps ? 'joining ' : ''}node.`,
    observed: message,
    evidence: [{ path: state.kubeconfig.path }],
    fix:
      bootstraps && !openshift
        ? "Bind the token's group to the cluster role system:node-bootstrapper. With kubeadm, kubeadm init phase bootstrap-token on a control-plane node restores that binding."
        : undefined,
  };
}

async function unregistered({ host, get }: FactContext, { state }: KubeletLogin, name: string): Promise<Outcome> {
  const [kubelet, age] = await Promise.all([get(kubeletSettings), get(kubeletAgeMs)]);
  const evidence = [state.kubeconfig.server?.source];
  const registers = kubelet.get<boolean>('registerNode');
  if (registers.value === false) {
    return {
      cause: 'node-not-registered',
      stops: 'cluster',
      summary: 'the cluster has no Node for this host, and the kubelet is told not to register one',
      message: `The Node ${name} does not exist, and ${registers.name} is false.`,
      evidence: [registers.source],
      fix: `Create the Node ${name}, or set ${registers.name} to true and restart the kubelet.`,
    };
  }
  if (age === undefined)
    return pass(`the API server accepts the login, and ${name} will register as the kubelet starts`);
  // A kubelet that waited for its certificate could not register before it came.
  const stored = state.kind === 'ready' && state.stored ? host.stat(state.stored) : undefined;
  const sinceIssue = stored?.type === 'file' ? host.now().getTime() - stored.modified : age;
  const settled = Math.min(age, sinceIssue) > SETTLING_MS;
  return {
    cause: 'node-deleted',
    stops: settled ? 'cluster' : undefined,
    transient: !settled,
    summary: 'the cluster has no Node for this host',
    message: `The kubelet runs, and the Node ${name} does not exist. ${settled ? 'It was deleted, or the kubelet cannot register it' : 'The kubelet has only just started, and may yet register it'}.`,
    observed: '404 Not Found',
    evidence,
    fix: {
      text: 'Restart the kubelet, which registers only at its start. If no Node comes, journalctl -u kubelet has the reason. If it goes again, see whether a cloud controller deletes it.',
      steps: [restart('kubelet')],
    },
  };
}
