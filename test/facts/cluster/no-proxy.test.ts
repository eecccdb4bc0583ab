import fc from 'fast-check';
import t from 'tap';
import { bypassesProxy } from '../../../src/facts/cluster/no-proxy.ts';

const rows = [
  ['*', 'api.example.test', true],
  ['example.test', 'api.example.test', true],
  ['example.test', 'example.test', true],
  ['example.test', 'badexample.test', false],
  ['.example.test', 'example.test', false],
  ['*.EXAMPLE.test', 'api.example.test', true],
  ['*example.test', 'api.example.test', false],
  ['api.example.test:6443', 'api.example.test', true],
  ['api.example.test:443', 'api.example.test', false],
  ['https://api.example.test', 'api.example.test', false],
  ['192.0.2.0/24', '192.0.2.10', true],
  ['192.0.2.0/24', 'api.example.test', false],
  ['192.0.2.0/33', '192.0.2.0', false],
  ['192.0.2.', '192.0.2.10', false],
  ['2.10', '192.0.2.10', false],
  ['[2001:db8::1]:6443', '2001:db8::1', true],
  ['2001:db8:0::1', '2001:db8::1', true],
  ['2001:db8::/32', '2001:db8::1', true],
  ['', 'localhost', true],
  ['', '127.0.0.2', true],
] as const;

t.test("follows Go's rules", async (t) => {
  for (const [list, host, direct] of rows) t.equal(bypassesProxy(list, host, 6443), direct, `${list} for ${host}`);
});

t.test('a listed host is direct, whatever else is listed', async (t) => {
  const host = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6());
  const listed = fc.property(fc.string(), host, (other, one) => bypassesProxy(`${other}, ${one} ,${other}`, one, 1));
  t.doesNotThrow(() => fc.assert(listed, { seed: 1 }));
});
