import { once } from 'node:events';
import { createServer } from 'node:net';
import fc from 'fast-check';
import t from 'tap';
import { addressOfBytes, canonicalAddress } from '../../../src/facts/system/addresses.ts';
import { listenersOn } from '../../../src/facts/system/listeners.ts';
import { liveHost } from '../../../src/host/open.ts';

t.test('every spelling of an address gives what the kernel tables give', async (t) => {
  const sameIPv6 = fc.property(fc.uint8Array({ minLength: 16, maxLength: 16 }), (bytes) => {
    const groups = Buffer.from(bytes).toString('hex').toUpperCase().match(/.{4}/g);
    return (
      canonicalAddress(groups.map((group) => group.replace(/^0{1,3}/, '')).join(':')) ===
      addressOfBytes(Buffer.from(bytes))
    );
  });
  const sameIPv4 = fc.property(fc.ipV4(), (address) =>
    [`::ffff:${address}`, address.replace(/\d+/g, '0$&')].every((text) => canonicalAddress(text) === address),
  );
  for (const property of [sameIPv6, sameIPv4]) t.doesNotThrow(() => fc.assert(property, { seed: 1 }));
});

t.test('what is no address has no spelling', async (t) => {
  for (const text of ['', 'node1', '192.0.2.1/24', '192.0.2.256', 'fe80::1%eth0', '[::1]'])
    t.equal(canonicalAddress(text), undefined);
});

t.test("finds a real socket and its owner in this machine's /proc", async (t) => {
  const server = createServer().listen(0, '127.0.0.1');
  t.teardown(() => server.close());
  await once(server, 'listening');
  const { port } = server.address();
  const question = { ports: [port], likelyPids: [], likelyNames: [], live: true };
  const found = liveHost(new AbortController().signal).digest(listenersOn, question);
  t.match(found, [{ address: '127.0.0.1', port, uid: process.getuid(), owner: { pid: process.pid } }]);
});
