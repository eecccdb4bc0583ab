import { once } from 'node:events';
import { createServer as httpServer } from 'node:http';
import { createServer as httpsServer } from 'node:https';
import { createServer } from 'node:net';
import t from 'tap';
import { greeting } from '../../../src/host/probes/https.ts';
import { issue } from '../../support/authority.ts';

async function visit(t, server, timeoutMs = 20_000) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close());
  const { port } = server.address();
  const input = { address: '127.0.0.1', port, name: 'api.test', request: 'GET /healthz', tls: true, timeoutMs };
  return greeting.run(input, new AbortController().signal);
}

t.test("gives a server's chain, status and clock", async (t) => {
  const middle = issue('middle', { issuer: issue('root') });
  const leaf = issue('leaf', { issuer: middle, names: ['api.test'] });
  const server = httpsServer({ cert: leaf.cert + middle.cert, key: leaf.key }, (_, response) =>
    response.writeHead(401, { date: new Date(Date.now() + 3_600_000).toUTCString() }).end(),
  );
  const { aheadMs, ...rest } = await visit(t, server);
  t.same(rest, { outcome: 'served', chain: [leaf.der, middle.der], publiclyTrusted: false, status: 401 });
  t.equal(Math.round(aheadMs / 600_000), 6);
});

t.test('tells apart a listener that closes, one that is mute, and one without TLS', async (t) => {
  t.equal(
    (
      await visit(
        t,
        createServer((socket) => socket.destroy()),
      )
    ).outcome,
    'closed',
  );
  t.equal(
    (
      await visit(
        t,
        createServer((socket) => socket.resume()),
        1500,
      )
    ).outcome,
    'mute',
  );
  t.equal((await visit(t, httpServer())).outcome, 'not-tls');
});
