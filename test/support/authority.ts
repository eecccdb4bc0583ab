// Certificate chains for servers that tests start or stand in for.
import { generateKeyPairSync, type KeyObject, sign, X509Certificate } from 'node:crypto';

const [SEQUENCE, SET, BIT_STRING, OCTETS, UTF8_STRING, UTC_TIME] = [0x30, 0x31, 0x03, 0x04, 0x0c, 0x17];
const [EXTENSIONS, DNS_NAME, IP_ADDRESS] = [0xa3, 0x82, 0x87];
const hex = (text) => Buffer.from(text, 'hex');

function der(tag, ...parts) {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const part = (type, text) => der(SET, der(SEQUENCE, hex(`06035504${type}`), der(UTF8_STRING, Buffer.from(text))));
const nameOf = (text, group?) => der(SEQUENCE, ...(group ? [part('0a', group)] : []), part('03', text));
const inDays = (days) =>
  der(
    UTC_TIME,
    Buffer.from(`${new Date(Date.now() + days * 86_400_000).toISOString().replace(/\D/g, '').slice(2, 14)}Z`),
  );
const altName = (name) =>
  /^[\d.]+$/.test(name) ? der(IP_ADDRESS, Buffer.from(name.split('.').map(Number))) : der(DNS_NAME, Buffer.from(name));

interface Options {
  issuer?: { commonName: string; privateKey: KeyObject };
  names?: string[];
  group?: string;
  /** In days from now. */
  from?: number;
  until?: number;
}

/** A server's certificate if it has `names`, and otherwise an authority's. Self-signed without an `issuer`. */
export function issue(commonName, { issuer, names, group, from = -1, until = 30 }: Options = {}) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signer = issuer ?? { commonName, privateKey };
  const algorithm = der(SEQUENCE, hex('06082a8648ce3d040302'));
  const extension = names
    ? der(SEQUENCE, hex('0603551d11'), der(OCTETS, der(SEQUENCE, ...names.map(altName))))
    : der(SEQUENCE, hex('0603551d130101ff'), der(OCTETS, hex('30030101ff')));
  const signed = der(
    SEQUENCE,
    hex('a003020102020101'),
    algorithm,
    nameOf(signer.commonName),
    der(SEQUENCE, inDays(from), inDays(until)),
    nameOf(commonName, group),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(EXTENSIONS, der(SEQUENCE, extension)),
  );
  const raw = der(SEQUENCE, signed, algorithm, der(BIT_STRING, hex('00'), sign('sha256', signed, signer.privateKey)));
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' }) as string;
  return { commonName, privateKey, key, cert: new X509Certificate(raw).toString(), der: raw.toString('base64') };
}
