import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import t from 'tap';
import { parsePem, validityAt } from '../../../src/facts/system/certificates.ts';
import { certificate } from '../../support/certificate.ts';

const pair = certificate(10);

t.test('gives the dates, and pairs a key with its certificate without showing it', async (t) => {
  const pem = parsePem(pair);
  const [first] = pem.certificates;
  t.equal(first.commonName, 'system:node:node1');
  t.equal(Math.round((first.notAfter - Date.now()) / 86_400_000), 10);
  t.equal(pem.key.keyId, first.keyId);
  t.not(parsePem(certificate(10)).key.keyId, first.keyId);
  t.notMatch(JSON.stringify(pem), pair.split('\n').at(-4));
});

t.test('tells valid from expired and not yet valid', async (t) => {
  const states = [10, -1, 500].map((days) => validityAt(parsePem(certificate(days)).certificates[0], new Date()));
  t.same(states, ['valid', 'expired', 'not-yet-valid']);
});

t.test('reads CRLF and text around the blocks, as Go does', async (t) => {
  t.same(parsePem(`Bag Attributes\n${pair}the end`.replaceAll('\n', '\r\n')), parsePem(pair));
});

t.test('loses the blocks that Go loses, and says why', async (t) => {
  t.match(parsePem(`\uFEFF${pair}`), { certificates: { length: 0 }, key: { keyId: String }, oddity: /byte order/ });
  t.match(parsePem(pair.replace(/^/gm, '  ')), { certificates: { length: 0 }, oddity: /indented/ });
  t.match(parsePem(''), { oddity: 'is empty' });
  t.same(parsePem(`${pair}-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n`).damaged, [1]);
});

t.test('a file cut anywhere before its last marker ends has no key', async (t) => {
  const cuts = fc.nat(pair.trimEnd().length - 1);
  const keyless = fc.property(cuts, (length) => parsePem(pair.slice(0, length)).key === undefined);
  t.doesNotThrow(() => fc.assert(keyless, { seed: 1, numRuns: 50 }));
});

t.test('tells keys apart on a curve that JWK lacks', async (t) => {
  const privateKeyEncoding = { type: 'pkcs8', format: 'pem' };
  const idOfNewKey = () =>
    parsePem(generateKeyPairSync('ec', { namedCurve: 'secp224r1', privateKeyEncoding }).privateKey).key.keyId;
  t.not(idOfNewKey(), idOfNewKey());
});
