import type { KeyObject, X509Certificate } from 'node:crypto';
import type { Digest, Files } from '../../host/host.ts';

export interface Certificate {
  /** As in "CN=system:node:node1, O=system:nodes". */
  subject: string;
  issuer: string;
  commonName?: string;
  /** Milliseconds since the epoch. */
  notBefore: number;
  notAfter: number;
  /** A part of the public key, to pair it with a private one. Only the first certificate of a file has it. */
  keyId?: string;
}

/** What a Go program finds in PEM text, with nothing secret in it. */
export interface Pem {
  /** The ones that parse, in the order of the file. */
  certificates: Certificate[];
  /** The positions, among the certificate blocks, of those that do not parse. */
  damaged: number[];
  /** The first private key. It has no `keyId` if it cannot be used. */
  key?: { keyId?: string; encrypted: boolean };
  /** Completes "PATH ...": the likely reason for what is lacking. */
  oddity?: string;
}

/** `problem` completes "PATH ...", when the file cannot be read at all. */
export type PemFile = (Pem & { problem?: undefined }) | { problem: string; missing: boolean };

/** From a PEM file's path to its shape. */
export const pemFile: Digest<string, PemFile> = { id: 'pem-file', compute: readPem };

function readPem(files: Files, path: string): PemFile {
  const file = files.read(path);
  return file.text === undefined ? { problem: file.problem, missing: file.missing } : parsePem(file.text);
}

export function parsePem(text: string): Pem {
  const blocks = pemBlocks(text);
  const parsed = blocks.filter(({ type }) => type === 'CERTIFICATE').map(({ bytes }) => parseCertificate(bytes));
  const key = blocks.find(({ type }) => type.endsWith('PRIVATE KEY'));
  return {
    certificates: parsed
      .filter((one) => one !== undefined)
      .map((one, at) => ({
        ...describeCertificate(one),
        keyId: at === 0 && hasUsableKey(one) ? keyIdOf(one.publicKey) : undefined,
      })),
    damaged: parsed.flatMap((one, at) => (one ? [] : [at])),
    key: key && { keyId: privateKeyId(key.bytes), encrypted: key.hasHeaders || key.type.startsWith('ENCRYPTED') },
    oddity: oddityOf(text, blocks.length),
  };
}

/** The certificates of PEM text as base64 DER, which is public. */
export function encodedCertificates(text: string): string[] {
  return pemBlocks(text)
    .filter(({ type, bytes }) => type === 'CERTIFICATE' && parseCertificate(bytes))
    .map(({ bytes }) => bytes.toString('base64'));
}

export function describeCertificate(certificate: X509Certificate): Certificate {
  const { subject = '', issuer = '', validFrom, validTo } = certificate;
  return {
    subject: subject.replaceAll('\n', ', '),
    issuer: issuer.replaceAll('\n', ', '),
    commonName: /^CN=(.*)/m.exec(subject)?.[1],
    notBefore: Date.parse(validFrom),
    notAfter: Date.parse(validTo),
  };
}

export type Validity = 'valid' | 'expired' | 'not-yet-valid';

export function validityAt({ notBefore, notAfter }: Certificate, now: Date): Validity {
  if (now.getTime() > notAfter) return 'expired';
  return now.getTime() < notBefore ? 'not-yet-valid' : 'valid';
}

/** "2026-01-05 09:30 UTC" */
export function dateText(time: number | Date): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

interface Block {
  type: string;
  hasHeaders: boolean;
  bytes: Buffer;
}

/** As Go's encoding/pem: a marker must start its line, and a block that is not whole is passed over. */
function pemBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  let open: { type: string; lines: string[] } | undefined;
  for (const line of text.split('\n').map((one) => one.trimEnd())) {
    if (line.startsWith('-----BEGIN ') && line.endsWith('-----')) {
      open = { type: line.slice('-----BEGIN '.length, -'-----'.length), lines: [] };
    } else if (open && line === `-----END ${open.type}-----`) {
      const body = open.lines.filter((one) => !one.includes(':'));
      const bytes = decodeBase64(body.join('').replace(/[ \t]/g, ''));
      if (bytes) blocks.push({ type: open.type, hasHeaders: body.length < open.lines.length, bytes });
      open = undefined;
    } else {
      open?.lines.push(line);
    }
  }
  return blocks;
}

/** As strict as Go, which allows line breaks and nothing else, and needs the padding. */
export function decodeBase64(text: string): Buffer | undefined {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined) ? Buffer.from(joined, 'base64') : undefined;
}

/** Throws if it does not parse. */
export function certificateOf(der: Buffer): X509Certificate {
  return new (crypto().X509Certificate)(der);
}

function parseCertificate(bytes: Buffer): X509Certificate | undefined {
  try {
    const certificate = certificateOf(bytes);
    return hasUsableKey(certificate) || !USUAL_KEYS.some((kind) => bytes.includes(kind)) ? certificate : undefined;
  } catch {
    return undefined;
  }
}

/** The identifiers of RSA and elliptic curve keys. Go refuses a broken one, and passes over a kind that it does not know, such as ML-DSA. */
const USUAL_KEYS = ['06092a864886f70d010101', '06072a8648ce3d0201'].map((hex) => Buffer.from(hex, 'hex'));

function hasUsableKey(certificate: X509Certificate): boolean {
  try {
    return Boolean(certificate.publicKey);
  } catch {
    return false;
  }
}

/** Go tries each encoding, whatever the marker says. */
function privateKeyId(key: Buffer): string | undefined {
  for (const type of ['sec1', 'pkcs1', 'pkcs8'] as const) {
    try {
      return keyIdOf(crypto().createPublicKey(crypto().createPrivateKey({ key, format: 'der', type })));
    } catch {
      // Not this one.
    }
  }
  return undefined;
}

/** JWK is by far the quickest export, but has no form for rare kinds of key. */
function keyIdOf(publicKey: KeyObject): string {
  try {
    const { n, x } = publicKey.export({ format: 'jwk' });
    return Buffer.from(n ?? x ?? '', 'base64url').toString('hex', 0, 8);
  } catch {
    return publicKey.export({ type: 'spki', format: 'der' }).subarray(-16).toString('hex');
  }
}

/** Loaded at first use, as a node that has not joined holds no certificates. */
function crypto(): typeof import('node:crypto') {
  return process.getBuiltinModule('node:crypto');
}

export const EMPTY = 'is empty';

function oddityOf(text: string, blocks: number): string | undefined {
  if (text.trim() === '') return EMPTY;
  if (/^\0+$/.test(text)) return 'holds only zero bytes, as after a crash';
  if (text.startsWith('\uFEFF-----')) return 'starts with a byte order mark, which hides its first block';
  if (text.split('-----BEGIN ').length - 1 > blocks) return 'has a PEM block that is cut short, indented or garbled';
  return blocks === 0 ? 'is not in PEM format' : undefined;
}
