import { CannotLook, NotApplicable } from '../../model/errors.ts';
import type { Fact } from '../fact.ts';
import { type Certificate, pemFile, type Validity, validityAt } from '../system/certificates.ts';
import { seen } from './files.ts';
import { bootstrapHost } from './role.ts';

const TLS_DIRECTORY = '/opt/openshift/tls';
export const BOOTKUBE_DONE = '/opt/openshift/.bootkube.done';

export interface InstallerCertificate extends Certificate {
  path: string;
  validity: Validity;
}

export interface IgnitionCertificates {
  now: Date;
  /** One for each file, from the first to expire to the last. */
  certificates: InstallerCertificate[];
}

/** The certificates that the installer made together with the Ignition configs. Several last only 24 hours. */
export const ignitionCertificates: Fact<IgnitionCertificates> = async ({ host, get }) => {
  await get(bootstrapHost);
  if (seen(host, BOOTKUBE_DONE)) throw new NotApplicable('the bootstrap is complete');
  const now = host.now();
  const paths = host.list(TLS_DIRECTORY).flatMap((name) => (name.endsWith('.crt') ? `${TLS_DIRECTORY}/${name}` : []));
  const certificates = paths.flatMap((path) => {
    const file = host.digest(pemFile, path);
    const all = (file.problem === undefined ? file.certificates : []).map((one) => ({
      ...one,
      path,
      validity: validityAt(one, now),
    }));
    // A bundle of CAs serves while one of them is valid. A chain stands or falls with its first certificate.
    return (path.endsWith('bundle.crt') ? all.find(({ validity }) => validity === 'valid') : undefined) ?? all[0] ?? [];
  });
  if (certificates.length === 0) throw new CannotLook(`${TLS_DIRECTORY} holds no certificates`);
  return { now, certificates: certificates.sort((a, b) => a.notAfter - b.notAfter) };
};
