import { type Host, ifCaptured } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { kubeconfigFile } from '../cluster/kubeconfig.ts';
import type { Fact } from '../fact.ts';
import { type Certificate, type Pem, type PemFile, pemFile } from '../system/certificates.ts';
import { AUTHORITY_FLAGS, KEY_FLAGS, KUBECONFIG_FLAGS } from './components.ts';
import { type NamedFile, namedFiles } from './named-files.ts';
import { isSettled, isStillThere, servers } from './static-pods.ts';

/** A certificate in use, or a file that should hold one. */
export interface Held {
  /** A PEM file, or a kubeconfig. */
  path: string;
  /** None for a file that only people and their tools use. */
  namedBy?: NamedFile;
  isAuthority: boolean;
  /** Of a bundle of authorities, the one that lasts longest. */
  certificate?: Certificate;
  /** Why it cannot be used, whatever its dates. `reason` completes "PATH ...". */
  flaw?: { reason: string; source: Evidence };
}

const ADMINISTRATORS = ['/etc/kubernetes/admin.conf', '/etc/kubernetes/super-admin.conf'];
const HEALTH_CHECK = '/etc/kubernetes/pki/etcd/healthcheck-client.crt';

/** Those that the manifests name come first. A file that is missing is left to the check of the manifests. */
export const heldCertificates: Fact<Held[]> = async ({ host, get }) => {
  const all = await get(servers);
  const inUse = all.flatMap((server) => {
    const files = namedFiles(server);
    return files.flatMap((file) => heldBy(host, file, files));
  });
  const others = [
    ...ADMINISTRATORS.filter((path) => isSettled(host, path)).flatMap((path) => inKubeconfig(host, path)),
    ...(isSettled(host, HEALTH_CHECK) ? [inPem(host, HEALTH_CHECK, false)] : []),
  ];
  const held = [...inUse.filter(({ namedBy }) => namedBy && isStillThere(host, namedBy.pod)), ...others];
  return held.filter((one) => (held.find(({ path, flaw }) => path === one.path && flaw) ?? firstOf(held, one)) === one);
};

const firstOf = (held: readonly Held[], one: Held): Held | undefined => held.find(({ path }) => path === one.path);

function heldBy(host: Host, namedBy: NamedFile, siblings: readonly NamedFile[]): Held[] {
  const { flag, hostPath: path } = namedBy;
  if (!path || ifCaptured(() => host.stat(path).type) !== 'file') return [];
  const keyFlag = KEY_FLAGS.get(flag.name);
  const keyPath = siblings.find((other) => other.flag.name === keyFlag)?.hostPath;
  const isAuthority = AUTHORITY_FLAGS.includes(flag.name) || flag.name === 'cluster-signing-cert-file';
  const found = KUBECONFIG_FLAGS.includes(flag.name)
    ? inKubeconfig(host, path)
    : keyFlag || isAuthority
      ? [inPem(host, path, isAuthority, isSettled(host, keyPath) ? keyPath : undefined)]
      : [];
  return found.filter(({ flaw }) => !flaw || isSettled(host, path)).map((held) => ({ ...held, namedBy }));
}

const readable = (file: PemFile | undefined): Pem | undefined => (file?.problem === undefined ? file : undefined);

function inPem(host: Host, path: string, isAuthority: boolean, keyPath?: string): Held {
  const pem = readable(host.digest(pemFile, path));
  const [first] = pem?.certificates ?? [];
  const longest = pem?.certificates.toSorted((one, other) => other.notAfter - one.notAfter)[0];
  const held = { path, isAuthority, certificate: isAuthority ? longest : first };
  if (pem && !first) return { ...held, flaw: { reason: pem.oddity ?? 'holds no certificate', source: { path } } };
  const keyFile = keyPath === undefined ? undefined : readable(host.digest(pemFile, keyPath));
  if (!first || !keyPath || !keyFile || keyFile.key?.keyId === first.keyId) return held;
  const reason = keyFile.key?.keyId ? `does not match its key, ${keyPath}` : `has no usable key in ${keyPath}`;
  return { ...held, flaw: { reason, source: { path: keyPath } } };
}

function inKubeconfig(host: Host, path: string): Held[] {
  const { fault, certificate, missing } = host.digest(kubeconfigFile, path);
  if (missing) return [];
  if (fault) return [{ path, isAuthority: false, flaw: { reason: fault.problem, source: fault.source } }];
  // A path in it is one of the container's, and may stand for another file on the host.
  const embedded = certificate?.path ? undefined : readable(certificate?.pem)?.certificates[0];
  return embedded ? [{ path, isAuthority: false, certificate: embedded }] : [];
}
