import { once } from 'node:events';
import { createServer } from 'node:http';
import t from 'tap';
import { healthz } from '../../../src/host/probes/healthz.ts';

async function asked(t, handler, signal = new AbortController().signal) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  t.teardown(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return healthz.run({ address: '127.0.0.1', port: server.address().port }, signal);
}

t.test('names the checks that fail', async (t) => {
  const body = '[+]ping ok\n[-]syncloop failed: reason withheld\nhealthz check failed\n';
  t.same(await asked(t, (_, response) => response.writeHead(500).end(body)), { status: 500, failing: ['syncloop'] });
});

t.test('stops reading an endless answer', async (t) => {
  t.match(await asked(t, (_, response) => response.write('x'.repeat(100_000))), { status: 200 });
});

t.test('gives up on a silent server when the run is over', async (t) => {
  const run = new AbortController();
  t.match(await asked(t, () => run.abort(), run.signal), { trouble: /did not answer/ });
});
