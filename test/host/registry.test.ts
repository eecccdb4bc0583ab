// The way to a registry, against servers on this machine.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as httpServer } from 'node:http';
import { createServer as httpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import t from 'tap';
import { tryServer } from '../../src/faults/pause-image/reach.ts';
import { issue } from '../support/authority.ts';
import { scratchFolder } from '../support/tree.ts';

const authority = issue('site CA');
const directory = scratchFolder();
writeFileSync(`${directory}/ca.crt`, authority.cert);
const host = { probe: (probe, input) => probe.run(input, new AbortController().signal) };
const requests = [];

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server.address().port;
}
function answer({ method, url }, response) {
  requests.push(`${method} ${url}`);
  response.writeHead(401).end();
}
const registry = (options) => portOf(httpsServer(issue('registry', { issuer: authority, ...options }), answer));
const tried = (url, more = {}, variables = {}, ms = 60_000) => {
  const environment = new Map(Object.entries(variables).map(([name, value]) => [name, { value, lines: [] }]));
  return tryServer(host, { url, authorities: [directory], ...more }, environment, ms);
};
const at = (port) => `https://127.0.0.1:${port}`;

t.test('judges a registry as the runtime would, and asks for no image', async (t) => {
  const good = at(await registry({ names: ['127.0.0.1'] }));
  t.equal(await tried(good), undefined);
  t.same(requests, ['GET /v2/']);
  t.match(await tried(good, { authorities: [] }), { kind: 'authority' });
  t.equal(await tried(good, { authorities: [], insecure: true }), undefined);
  t.match(await tried(at(await registry({ names: ['other.test'] }))), { reason: /does not carry its name/ });
  t.match(await tried(at(await registry({ names: ['127.0.0.1'], from: -9, until: -2 }))), { reason: /not valid at/ });
  t.match(await tried(at(await portOf(httpServer(answer)))), { kind: 'plain' });
  t.match(await tried(at(await portOf(createServer())), {}, {}, 200), { reason: /does not answer/ });
});

t.test("goes through the runtime's proxy", async (t) => {
  const port = await registry({ names: ['registry.test'] });
  const proxy = httpServer().on('connect', ({ url }, client) => {
    if (url !== 'registry.test:443') return client.on('error', () => {}).end('HTTP/1.1 407 Who\r\n\r\n');
    const server = connect(port, '127.0.0.1').on('error', () => {});
    client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(server).pipe(client);
  });
  const address = `127.0.0.1:${await portOf(proxy)}`;
  t.equal(await tried('https://registry.test', {}, { HTTPS_PROXY: address }), undefined);
  t.match(await tried('https://registry.test', { authorities: [] }, { https_proxy: address }), { kind: 'authority' });
  t.match(await tried('https://other.test', {}, { HTTPS_PROXY: address }), { kind: 'proxy', reason: /407/ });
  t.equal(await tried('https://other.test', {}, { HTTPS_PROXY: `http://me:secret@${address}` }), undefined);
});
