import { createServer as httpServer } from 'node:http';
import { createServer as grpcServer } from 'node:http2';
import { createServer } from 'node:net';
import t from 'tap';
import { runtimeApi } from '../../../src/host/probes/runtime-api.ts';
import { beBusy } from '../../support/busy.ts';
import { scratchFolder } from '../../support/tree.ts';

async function ask(t, server, { protocol = 'cri', timeoutMs = 30_000 } = {}) {
  const socket = `${scratchFolder()}/s`;
  if (server) {
    server.on('connection', (connection) => t.teardown(() => connection.destroy()));
    await new Promise((resolve) => server.listen(socket, resolve));
    t.teardown(() => void server.close());
  }
  return runtimeApi.run({ socket, protocol, timeoutMs }, new AbortController().signal);
}

/** A gRPC server that has the Version call of one CRI version, and ends the others with `status`. */
function serving(api, status = { 'grpc-status': '12' }) {
  const message = Buffer.from('\0\0\0\0\x0d\x0a\x010\x12\x01c\x1a\x051.2.3');
  return grpcServer().on('stream', (stream, headers) => {
    stream.on('error', () => undefined).resume();
    if (headers[':path'] !== `/runtime.${api}.RuntimeService/Version`)
      return stream.respond(status, { endStream: true });
    stream.respond({}, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' })).end(message);
  });
}

for (const api of ['v1', 'v1alpha2']) {
  t.test(`reads the version over CRI ${api}`, async (t) =>
    t.same(await ask(t, serving(api)), { outcome: 'serves', api, version: '1.2.3' }),
  );
}

t.test('tells gRPC without CRI', async (t) => t.same(await ask(t, serving('none')), { outcome: 'no-cri' }));

t.test("passes on the runtime's error", async (t) => {
  t.same(await ask(t, serving('none', { 'grpc-status': '2', 'grpc-message': 'busy' })), {
    outcome: 'error',
    detail: 'busy',
  });
});

t.test('gives up on silence', async (t) =>
  t.same(await ask(t, createServer(), { timeoutMs: 50 }), { outcome: 'silent' }),
);

t.test('tells a missing socket', async (t) => t.same(await ask(t), { outcome: 'refused', detail: 'does not exist' }));

t.test('survives a server of another protocol', async (t) => t.match(await ask(t, httpServer()), { outcome: 'error' }));

t.test('pings Docker', async (t) => {
  const server = httpServer((_, response) => response.setHeader('Server', 'Docker/20.10.24 (linux)').end('OK'));
  t.same(await ask(t, server, { protocol: 'docker' }), { outcome: 'serves', api: 'docker', version: '20.10.24' });
});

t.test('time in which the agent was busy is no silence', async (t) => {
  const server = serving('v1').once('connection', () => beBusy(3500));
  t.match(await ask(t, server, { timeoutMs: 3000 }), { outcome: 'serves' });
});
