import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

const DAY_MS = 86_400_000;
const [SEQUENCE, SET, BIT_STRING, UTF8_STRING, UTC_TIME] = [0x30, 0x31, 0x03, 0x0c, 0x17];

function der(tag, ...parts) {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const hex = (text) => Buffer.from(text, 'hex');
const daysFromNow = (days) =>
  der(UTC_TIME, Buffer.from(`${new Date(Date.now() + days * DAY_MS).toISOString().replace(/\D/g, '').slice(2, 14)}Z`));

/** A self-signed certificate that is valid for the 400 days up to `days` from now, and then its key, as PEM. */
export function certificate(days, subject = 'system:node:node1', issuer = subject, group = undefined) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const ecdsaWithSha256 = der(SEQUENCE, hex('06082a8648ce3d040302'));
  const part = (type, text) => der(SET, der(SEQUENCE, hex(`06035504${type}`), der(UTF8_STRING, Buffer.from(text))));
  const name = (text) => der(SEQUENCE, ...(group ? [part('0a', group)] : []), part('03', text));
  const validity = der(SEQUENCE, daysFromNow(days - 400), daysFromNow(days));
  const key = publicKey.export({ type: 'spki', format: 'der' });
  const signed = der(SEQUENCE, hex('a003020102020101'), ecdsaWithSha256, name(issuer), validity, name(subject), key);
  const whole = der(SEQUENCE, signed, ecdsaWithSha256, der(BIT_STRING, hex('00'), sign('sha256', signed, privateKey)));
  return new X509Certificate(whole).toString() + privateKey.export({ type: 'sec1', format: 'pem' });
}
