import type { Version } from '../../model/version.ts';
import { possibleIn } from '../kubelet/tables/releases.ts';
import { type Certificate, EMPTY } from '../system/certificates.ts';
import { parseEndpoint } from './endpoint.ts';
import {
  clientPairFlaw,
  contentOf,
  dateFlaw,
  type Flaw,
  loadFlaw,
  pairFlaw,
  pairLoadsAtStart,
  trustFlaw,
  userFlaw,
  usesTls,
} from './flaws.ts';
import type { Kubeconfig, Material } from './kubeconfig.ts';
import type { NamedKubeconfig } from './kubeconfigs.ts';

/** What becomes of the kubelet's login to its API server at the next start. */
export type ClientState =
  { kind: 'standalone' } | Usable | { kind: 'doubtful'; kubeconfig: NamedKubeconfig; flaw: Flaw } | Unusable;

export type Usable =
  | {
      kind: 'ready';
      kubeconfig: NamedKubeconfig;
      certificate?: Certificate;
      /** The file of the kubelet's store, where `certificate` is from there. */
      stored?: string;
      rotates: boolean;
      /** It is given --bootstrap-kubeconfig, and so minds the dates of the kubeconfig's own certificate. */
      mayBootstrap?: boolean;
    }
  /** It will ask for a certificate with the bootstrap kubeconfig. */
  | { kind: 'bootstraps'; kubeconfig: NamedKubeconfig; reason: Flaw; firstTime: boolean };

export interface Unusable {
  kind: 'unusable';
  kubeconfig: NamedKubeconfig;
  flaw: Flaw;
  /** Otherwise it runs, cut off from the cluster. */
  exits: boolean;
  /** Why the bootstrap kubeconfig is no way out. */
  fallback?: Flaw;
  /** A good certificate in the kubelet's store, which the kubeconfig could name instead. */
  spare?: string;
  /** A bootstrap kubeconfig that kubeadm wrote, and that the kubelet is not given. */
  unpassed?: string;
  /** The flaw is in the kubelet's store. Says whether a bootstrap kubeconfig could refill it. */
  inStore?: { refills: boolean };
}

export interface ClientInputs {
  own: NamedKubeconfig;
  bootstrap?: NamedKubeconfig;
  setAside?: Flaw;
  ownIsDirectory: boolean;
  rotates: boolean;
  /** kubelet-client-current.pem, which a kubelet that rotates prefers to what its kubeconfig names. */
  stored?: Material;
  version?: Version;
  now: Date;
}

/** Before it, a CA that cannot be parsed is silently left out. */
const REFUSES_BAD_AUTHORITY_SINCE = '1.22';

export function clientState(inputs: ClientInputs): ClientState {
  const { own, bootstrap, setAside, stored, now } = inputs;
  const storeFlaw = stored && pairFlaw(stored, stored);
  if (stored && storeFlaw && !own.fault) {
    const inStore = { refills: bootstrap !== undefined && !loadFlaw(bootstrap) };
    return { kind: 'unusable', kubeconfig: own, flaw: storeFlaw, exits: true, inStore };
  }
  if (!bootstrap || !setAside) return stateOf(own, inputs);

  const broken = { kind: 'unusable', kubeconfig: own, flaw: setAside, exits: true } as const;
  if (inputs.ownIsDirectory) return broken;
  const fallback = loadFlaw(bootstrap);
  if (fallback) {
    const spare = stored && !storeFlaw && !dateFlaw(stored, 'pair', now) && setAside.subject === 'pair';
    return { ...broken, fallback, spare: spare ? stored.path : undefined };
  }
  if (stored && storeFlaw) return { ...broken, flaw: storeFlaw, inStore: { refills: true } };
  const state = stateOf(bootstrap, { ...inputs, rotates: false, stored: undefined });
  if (state.kind !== 'ready') return state;
  // The kubelet writes its kubeconfig before its first certificate arrives.
  const firstTime = Boolean(setAside.missing) && setAside.subject !== 'authority';
  return { kind: 'bootstraps', kubeconfig: bootstrap, reason: setAside, firstTime };
}

function stateOf(kubeconfig: NamedKubeconfig, inputs: ClientInputs): ClientState {
  const { rotates, version, now } = inputs;
  // Once the stored pair has expired, the kubelet asks for the next with the kubeconfig's own login.
  const lapsed = inputs.stored && dateFlaw(inputs.stored, 'pair', now)?.dated?.expired;
  const renews = kubeconfig.login || (kubeconfig.certificate && !dateFlaw(kubeconfig.certificate, 'pair', now));
  const stored = lapsed && renews ? undefined : inputs.stored;
  const unusable = (flaw: Flaw, exits: boolean): Unusable => ({ kind: 'unusable', kubeconfig, flaw, exits });
  const refused = loadFlaw(kubeconfig);
  if (refused) return unusable(refused, true);
  const address = addressFlaw(kubeconfig);
  if (address) return unusable(address, /[\s{}]/.test(kubeconfig.server?.value ?? ''));
  const trust = trustFlaw(kubeconfig);
  // With an empty file the client falls back to the system's authorities.
  const tolerated =
    (!kubeconfig.insecure && contentOf(kubeconfig.authority)?.oddity === EMPTY) ||
    possibleIn({ before: REFUSES_BAD_AUTHORITY_SINCE }, version);
  if (trust) return unusable(trust, trust.subject === 'kubeconfig' || !tolerated);
  if (!usesTls(kubeconfig)) return { kind: 'ready', kubeconfig, rotates };
  const pair = stored ? undefined : clientPairFlaw(kubeconfig);
  if (pair) return unusable(pair, rotates || pairLoadsAtStart(kubeconfig));

  const material = stored ?? kubeconfig.certificate;
  const dates = [
    kubeconfig.authority && dateFlaw(kubeconfig.authority, 'authority', now),
    material && !kubeconfig.login ? dateFlaw(material, 'pair', now) : undefined,
  ];
  const expired = dates.find((flaw) => flaw?.dated?.expired);
  if (expired) return unusable(expired, false);
  const nobody = material || kubeconfig.login ? undefined : userFlaw(kubeconfig, 'certificate or token');
  if (nobody && kubeconfig.user?.value && !kubeconfig.user.defined) return unusable(nobody, false);
  const doubt = nobody ?? dates.find(Boolean);
  if (doubt) return { kind: 'doubtful', kubeconfig, flaw: doubt };
  const certificate = contentOf(material)?.certificates[0];
  return {
    kind: 'ready',
    kubeconfig,
    certificate,
    stored: stored?.path,
    rotates,
    mayBootstrap: Boolean(inputs.bootstrap),
  };
}

function addressFlaw({ path, server }: Kubeconfig): Flaw | undefined {
  if (!server || parseEndpoint(server.value)) return undefined;
  return {
    text: `${path} has the server ${server.value}, which is no usable URL`,
    evidence: [server.source],
    subject: 'kubeconfig',
    path,
    kind: 'bad-url',
  };
}
