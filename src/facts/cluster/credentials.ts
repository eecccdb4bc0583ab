import { posix } from 'node:path';
import { exists, ifCaptured } from '../../host/host.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import type { Sourced } from '../../model/evidence.ts';
import { type Attempt, attempt, type Fact, type FactContext, optional } from '../fact.ts';
import { flagPath } from '../kubelet/inputs.ts';
import { type KubeletSettings, kubeletSettings } from '../kubelet/settings.ts';
import { stage } from '../kubelet/stage.ts';
import { removesFirst } from '../launch/preparations.ts';
import { requireNoWriter } from '../launch/unseen.ts';
import { type Certificate, pemFile } from '../system/certificates.ts';
import { type ClientState, clientState } from './client-state.ts';
import { bundleFlaw, contentOf, dateFlaw, type Flaw, pairFlaw } from './flaws.ts';
import type { Material } from './kubeconfig.ts';
import { kubeconfigs } from './kubeconfigs.ts';

/** A file of the kubelet's own server. A `flaw` stops the kubelet, and `stale` dates do not. */
export interface ServerFile {
  /** The setting that names it, or nothing where the kubelet keeps the file itself. */
  setting?: string;
  paths: string[];
  certificates?: Certificate[];
  /** The kubelet gets it from the cluster, and renews it there. */
  rotated?: boolean;
  flaw?: Flaw;
  stale?: Flaw;
}

const joinedSettings: Fact<KubeletSettings> = async ({ get }) => {
  const settings = await get(kubeletSettings);
  if ((await get(stage)) === 'not-joined')
    throw new NotApplicable('the node has not joined, so it has no credentials yet');
  return settings;
};

function certDir(kubelet: KubeletSettings): string {
  return flagPath(kubelet, 'cert-dir') ?? '/var/lib/kubelet/pki';
}

function materialAt({ host }: FactContext, path: string, source?: Material['source']): Material {
  return { label: path, path, source, pem: host.digest(pemFile, path) };
}

/** A file that the kubelet keeps for itself, if it is there when the kubelet starts. */
function kept(context: FactContext, kubelet: KubeletSettings, name: string): Material | undefined {
  const path = `${certDir(kubelet)}/${name}`;
  return exists(context.host, path) && !removesFirst(kubelet.launch, path) ? materialAt(context, path) : undefined;
}

/** A relative path starts from the config's folder, or in a flag from the working directory. */
function named(context: FactContext, kubelet: KubeletSettings, key: string): (Material & { name: string }) | undefined {
  const { value, source, name } = kubelet.get<string | undefined>(key);
  if (!value) return undefined;
  const folder = name.startsWith('-') ? kubelet.launch.workingDirectory : posix.dirname(kubelet.configFile ?? '/');
  return { ...materialAt(context, posix.resolve(folder, value), source), name };
}

async function unlessWrittenFirst(
  context: FactContext,
  kubelet: KubeletSettings,
  ...flaws: (Flaw | undefined)[]
): Promise<void> {
  for (const flaw of flaws) if (flaw?.path && flaw.missing) await requireNoWriter(context, kubelet.launch, flaw.path);
}

export const kubeletClient: Fact<ClientState> = async (context) => {
  const [kubelet, files] = await Promise.all([context.get(joinedSettings), context.get(kubeconfigs)]);
  const { own, active } = files;
  if (!own || !active) return { kind: 'standalone' };
  const rotates = kubelet.get<boolean>('rotateCertificates').value;
  const hidden = [own, active].flatMap((one) => [one.authority, one.certificate, one.key]).find((one) => one?.hidden);
  if (hidden && !own.fault) throw new CannotLook(hidden.hidden);
  const state = clientState({
    ...files,
    own,
    rotates,
    stored: rotates ? kept(context, kubelet, 'kubelet-client-current.pem') : undefined,
    version: kubelet.version,
    ownIsDirectory: own.fault !== undefined && ifCaptured(() => context.host.stat(own.path).type) === 'directory',
    now: context.host.now(),
  });
  if (state.kind !== 'unusable') return state;
  await unlessWrittenFirst(context, kubelet, state.flaw, state.fallback);
  const usual = posix.join(posix.dirname(own.path), 'bootstrap-kubelet.conf');
  const isUnpassed =
    own.missing && !files.bootstrap && (await context.get(optional(() => exists(context.host, usual))));
  return isUnpassed ? { ...state, unpassed: usual } : state;
};

const clientAuthority: Fact<ServerFile | undefined> = async (context) => {
  const kubelet = await context.get(joinedSettings);
  const bundle = named(context, kubelet, 'authentication.x509.clientCAFile');
  if (!bundle) return undefined;
  const flaw = bundleFlaw(bundle);
  await unlessWrittenFirst(context, kubelet, flaw);
  return {
    setting: bundle.name,
    paths: [bundle.label],
    certificates: contentOf(bundle)?.certificates,
    flaw,
    stale: dateFlaw(bundle, 'authority', context.host.now()),
  };
};

const servingPair: Fact<ServerFile | undefined> = async (context) => {
  const kubelet = await context.get(joinedSettings);
  if (kubelet.get('enableServer').value === false) return undefined;
  const rotates = kubelet.get<boolean>('serverTLSBootstrap').value;
  const stored = rotates ? kept(context, kubelet, 'kubelet-server-current.pem') : undefined;
  // One that has run out is replaced as soon as the cluster approves.
  if (stored)
    return {
      paths: [stored.label],
      certificates: contentOf(stored)?.certificates,
      rotated: true,
      flaw: pairFlaw(stored, stored),
    };
  const [certificate, key] = ['tlsCertFile', 'tlsPrivateKeyFile'].map((one) => named(context, kubelet, one));
  const given = certificate ?? key;
  if (!given) return rotates ? undefined : selfSigned(context, kubelet);
  const both = certificate && key;
  const flaw = both ? pairFlaw(certificate, key) : halfPair(given, certificate ? 'tlsPrivateKeyFile' : 'tlsCertFile');
  if (rotates && (!both || flaw?.missing)) return undefined;
  await unlessWrittenFirst(context, kubelet, flaw);
  const setting = flaw && flaw.path === key?.path ? key?.name : given.name;
  return {
    setting,
    paths: [given.label],
    certificates: contentOf(certificate)?.certificates,
    flaw,
    stale: certificate && dateFlaw(certificate, 'pair', context.host.now()),
  };
};

function halfPair({ name, source }: Material & { name: string }, lacking: string): Flaw {
  return { text: `${name} is set without ${lacking}`, evidence: [source], subject: 'pair', kind: 'half-pair' };
}

function selfSigned(context: FactContext, kubelet: KubeletSettings): ServerFile | undefined {
  const paths = ['kubelet.crt', 'kubelet.key'].map((name) => `${certDir(kubelet)}/${name}`);
  if (!paths.some((path) => kept(context, kubelet, posix.basename(path)))) return undefined;
  const [certificate, key] = paths.map((path) => materialAt(context, path)) as [Material, Material];
  return {
    paths,
    certificates: contentOf(certificate)?.certificates,
    flaw: pairFlaw(certificate, key),
    stale: dateFlaw(certificate, 'pair', context.host.now()),
  };
}

export interface Credentials {
  kubelet: KubeletSettings;
  now: Date;
  client: Attempt<ClientState>;
  clientAuthority: Attempt<ServerFile | undefined>;
  servingPair: Attempt<ServerFile | undefined>;
  /** It is to get its serving certificate from the cluster, and has none. */
  awaitsServingPair: boolean;
  /** The settings that make the kubelet ask an API server who may call it. */
  webhooks: (Sourced<unknown> & { key: string; without: unknown })[];
}

const WEBHOOKS = [
  { key: 'authentication.webhook.enabled', when: true, without: false },
  { key: 'authorization.mode', when: 'Webhook', without: 'AlwaysAllow' },
];

export const credentials: Fact<Credentials> = async ({ host, get }) => {
  const kubelet = await get(joinedSettings);
  const serving = await get(attempt(servingPair));
  const asksForOne = (): boolean =>
    kubelet.get('enableServer').value !== false &&
    kubelet.get('serverTLSBootstrap').value === true &&
    kubelet.gate('RotateKubeletServerCertificate')?.value !== false;
  return {
    kubelet,
    now: host.now(),
    client: await get(attempt(kubeletClient)),
    clientAuthority: await get(attempt(clientAuthority)),
    servingPair: serving,
    awaitsServingPair: !serving.gap && !serving.value && (await get(optional(asksForOne))) === true,
    webhooks: WEBHOOKS.map((row) => ({ ...row, ...kubelet.get(row.key) })).filter(({ value, when }) => value === when),
  };
};
