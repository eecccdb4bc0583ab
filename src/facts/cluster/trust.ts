import type { X509Certificate } from 'node:crypto';
import { clipped } from '../../model/text.ts';
import { isAddress, plainName } from '../dns/names.ts';
import { certificateOf, dateText, describeCertificate, validityAt } from '../system/certificates.ts';

export interface Distrust {
  kind: 'authority' | 'name' | 'expired' | 'not-yet-valid';
  /** Completes "its certificate ...". */
  text: string;
  /** It has no subject alternative name at all. */
  nameless?: boolean;
}

const decode = (der: string): X509Certificate => certificateOf(Buffer.from(der, 'base64'));

/**
 * Why a Go client would refuse a server's chain. Unlike OpenSSL, Go takes any certificate of its pool for a root, and
 * never looks at the common name. Without `trusted`, the issuer is not judged.
 */
export function distrustOf(
  chain: readonly string[],
  trusted: readonly string[] | undefined,
  name: string,
  now: Date,
): Distrust | undefined {
  const [leaf, ...intermediates] = chain.map(decode);
  if (!leaf) return undefined;
  const described = describeCertificate(leaf);
  const validity = validityAt(described, now);
  if (trusted && !leadsTo(leaf, intermediates, trusted.map(decode)))
    return { kind: 'authority', text: `is signed by an unknown authority (${described.issuer})` };
  if (validity === 'expired') return { kind: validity, text: `expired on ${dateText(described.notAfter)}` };
  if (validity === 'not-yet-valid')
    return { kind: validity, text: `is not valid before ${dateText(described.notBefore)}` };
  if (
    isAddress(name)
      ? leaf.checkIP(name)
      : leaf.checkHost(plainName(name), { subject: 'never', partialWildcards: false })
  )
    return undefined;
  const names = leaf.subjectAltName?.replace(/DNS:|IP Address:/g, '');
  return {
    kind: 'name',
    nameless: !names,
    text: names ? `is for ${clipped(names, 300)}, not for ${name}` : `has no subject alternative name for ${name}`,
  };
}

function leadsTo(link: X509Certificate, rest: readonly X509Certificate[], roots: readonly X509Certificate[]): boolean {
  const issued = (issuer: X509Certificate): boolean => link.issuer === issuer.subject && link.verify(issuer.publicKey);
  if (roots.some((root) => root.raw.equals(link.raw) || issued(root))) return true;
  const next = rest.find((one) => one.ca && issued(one));
  return (
    next !== undefined &&
    leadsTo(
      next,
      rest.filter((one) => one !== next),
      roots,
    )
  );
}
