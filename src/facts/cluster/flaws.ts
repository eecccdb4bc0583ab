import type { Evidence } from '../../model/evidence.ts';
import { dateText, type Pem, validityAt } from '../system/certificates.ts';
import type { Kubeconfig, Material } from './kubeconfig.ts';
import type { KubeconfigError } from './kubeconfig-faults.ts';

/** Why a kubeconfig, certificate or key cannot be used. */
export interface Flaw {
  /** The technical reason, as a clause that starts with the file at fault. */
  text: string;
  evidence: (Evidence | undefined)[];
  subject: 'kubeconfig' | 'authority' | 'pair';
  /** The file at fault, unless the material is embedded. */
  path?: string;
  kind?: KubeconfigError['kind'] | 'insecure' | 'not-https' | 'bad-url' | 'half-pair';
  choice?: KubeconfigError['choice'];
  /** Where a certificate's dates are the fault. */
  dated?: { label: string; expired: boolean };
  /** The file is not there, so something that runs first may yet write it. */
  missing?: boolean;
}

function flawOf({ label, path, source }: Material, subject: Flaw['subject'], problem: string): Flaw {
  return { text: `${label} ${problem}`, evidence: [source, path ? { path } : undefined], subject, path };
}

function unreadable(material: Material | undefined, subject: Flaw['subject']): Flaw | undefined {
  if (material?.pem?.problem === undefined) return undefined;
  return { ...flawOf(material, subject, material.pem.problem), missing: material.pem.missing };
}

export function contentOf(material: Material | undefined): Pem | undefined {
  return material?.pem?.problem === undefined ? material?.pem : undefined;
}

function lacks(material: Material, subject: Flaw['subject'], what: string): Flaw {
  const { oddity } = contentOf(material) ?? {};
  return flawOf(material, subject, oddity ?? `holds no ${what}`);
}

/** What client-go refuses as it loads a kubeconfig. */
export function loadFlaw({ path, missing, fault, authority, certificate, key }: Kubeconfig): Flaw | undefined {
  if (fault)
    return {
      text: `${path} ${fault.problem}`,
      evidence: [fault.source],
      subject: 'kubeconfig',
      path,
      missing,
      kind: fault.kind,
      choice: fault.choice,
    };
  return (
    unreadable(authority, 'authority') ?? (certificate && (unreadable(certificate, 'pair') ?? unreadable(key, 'pair')))
  );
}

export function usesTls({ server }: Kubeconfig): boolean {
  return !/^http:/i.test(server?.value ?? '');
}

export function trustFlaw(kubeconfig: Kubeconfig): Flaw | undefined {
  const { path, authority, insecure } = kubeconfig;
  if (!authority || !usesTls(kubeconfig)) return undefined;
  if (insecure) {
    const text = `${path} sets both a certificate authority and insecure-skip-tls-verify`;
    return { text, evidence: [insecure], subject: 'kubeconfig', path, kind: 'insecure' };
  }
  return contentOf(authority)?.certificates.length === 0
    ? lacks(authority, 'authority', 'valid certificate')
    : undefined;
}

/** For a CA file of the kubelet's own, where one damaged certificate spoils all. */
export function bundleFlaw(bundle: Material): Flaw | undefined {
  const pem = contentOf(bundle);
  if (!pem) return unreadable(bundle, 'authority');
  if (pem.damaged.length > 0) return flawOf(bundle, 'authority', 'holds a certificate that cannot be parsed');
  return pem.certificates.length === 0 ? lacks(bundle, 'authority', 'certificate') : undefined;
}

/** What Go's tls.X509KeyPair refuses. */
export function pairFlaw(certificate: Material, key: Material): Flaw | undefined {
  const [publicPart, privatePart] = [contentOf(certificate), contentOf(key)];
  if (!publicPart || !privatePart) return unreadable(certificate, 'pair') ?? unreadable(key, 'pair');
  const [leaf] = publicPart.certificates;
  if (publicPart.damaged.includes(0)) return flawOf(certificate, 'pair', 'holds a certificate that cannot be parsed');
  if (!leaf) return lacks(certificate, 'pair', 'certificate');
  if (!privatePart.key) return lacks(key, 'pair', 'private key');
  if (privatePart.key.encrypted) return flawOf(key, 'pair', 'is protected by a passphrase');
  if (!privatePart.key.keyId) return flawOf(key, 'pair', 'holds a private key that cannot be parsed');
  if (privatePart.key.keyId === leaf.keyId) return undefined;
  const flaw = flawOf(key, 'pair', `holds a private key that does not match the certificate in ${certificate.label}`);
  return { ...flaw, evidence: [certificate.source, ...flaw.evidence] };
}

export function dateFlaw(material: Material, subject: Flaw['subject'], now: Date): Flaw | undefined {
  const all = contentOf(material)?.certificates ?? [];
  const invalid = all.filter((one) => validityAt(one, now) !== 'valid');
  const [dated] = invalid;
  // A bundle keeps old authorities beside the new ones, whereas a chain needs every link.
  if (!dated || (subject === 'authority' && invalid.length < all.length)) return undefined;
  const expired = validityAt(dated, now) === 'expired';
  const problem = expired
    ? `expired on ${dateText(dated.notAfter)}`
    : `is not valid before ${dateText(dated.notBefore)}`;
  return { ...flawOf(material, subject, problem), dated: { label: material.label, expired } };
}

export function clientPairFlaw(kubeconfig: Kubeconfig): Flaw | undefined {
  const { certificate, key } = kubeconfig;
  return certificate && key && usesTls(kubeconfig) ? pairFlaw(certificate, key) : undefined;
}

/** A pair that lies wholly in files is only loaded at each handshake. */
export function pairLoadsAtStart({ certificate, key }: Kubeconfig): boolean {
  return !certificate?.path || !key?.path;
}

/** For a kubeconfig that gives no login. `lacking` completes "has no ...". */
export function userFlaw({ path, user }: Kubeconfig, lacking: string): Flaw {
  const problem =
    user?.value && !user.defined ? `names the user "${user.value}", which it does not define` : `has no ${lacking}`;
  return { text: `${path} ${problem}`, evidence: [user?.source ?? { path }], subject: 'kubeconfig', path };
}

/** Why a kubelet with --bootstrap-kubeconfig sets its own kubeconfig aside, and turns to that one. */
export function reasonToBootstrap(own: Kubeconfig, now: Date): Flaw | undefined {
  const { path, certificate } = own;
  const noticed = pairLoadsAtStart(own) || contentOf(certificate)?.certificates.length === 0;
  const flaw = loadFlaw(own) ?? trustFlaw(own) ?? (noticed ? clientPairFlaw(own) : undefined);
  if (flaw) return flaw;
  if (certificate && !usesTls(own)) {
    const text = `the server in ${path} is not https://, so the kubelet does not load its client certificate`;
    return {
      text,
      evidence: [own.server?.source ?? { path }],
      subject: 'kubeconfig',
      path,
      kind: 'not-https',
    };
  }
  if (!certificate) return userFlaw(own, 'client certificate');
  const dates = dateFlaw(certificate, 'pair', now);
  return dates?.dated?.expired ? dates : undefined;
}
