import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import t from 'tap';
import { nameServerReply } from '../../../src/host/probes/name-server.ts';

const [NOERROR, SERVFAIL, NXDOMAIN, REFUSED] = [0, 2, 3, 5];
const A_RECORD = Buffer.from('c00c000100010000003c0004c0000205', 'hex');

/** A name server on loopback. `answer` gives a response code, `A_RECORD`, or nothing for silence. */
async function serve(t, answer) {
  const socket = createSocket('udp4');
  socket.on('message', (query, { port, address }) => {
    const end = query.indexOf(0, 12) + 5;
    const given = answer(query.subarray(12, end - 5).toString('latin1'));
    if (given === undefined) return;
    const records = given === A_RECORD && query.readUInt16BE(end - 4) === 1 ? [A_RECORD] : [];
    const header = [query[0], query[1], 0x81, 0x80 | (given === A_RECORD ? 0 : given), 0, 1, 0, records.length];
    socket.send(
      Buffer.concat([Buffer.from([...header, 0, 0, 0, 0]), query.subarray(12, end), ...records]),
      port,
      address,
    );
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  t.teardown(() => socket.close());
  return `127.0.0.1:${socket.address().port}`;
}

const ask = (server, names, timeoutMs = 20_000, signal = new AbortController().signal) =>
  nameServerReply.run({ server, names, timeoutMs }, signal);

t.test('tells the ways of having no address apart', async (t) => {
  const codes = { 'no-address': NOERROR, 'server-failure': SERVFAIL, 'no-such-name': NXDOMAIN, refused: REFUSED };
  for (const [outcome, code] of Object.entries(codes))
    t.same(await ask(await serve(t, () => code), ['api.test']), { outcome, records: [] });
});

t.test('goes down the search list', async (t) => {
  const server = await serve(t, (name) => (name.includes('lan') ? A_RECORD : NXDOMAIN));
  t.same(await ask(server, ['api', 'api.lan']), { outcome: 'found', records: ['192.0.2.5'], foundAs: 'api.lan' });
});

t.test('gives up on silence, at its deadline or when the run ends', async (t) => {
  const server = await serve(t, () => undefined);
  t.equal((await ask(server, ['api.test', 'api.test.lan'], 200)).outcome, 'silent');
  t.equal((await ask(server, ['api.test'], 3_600_000, AbortSignal.timeout(100))).outcome, 'silent');
});

t.test('does not take its own busy time for silence', async (t) => {
  const server = await serve(t, () => A_RECORD);
  const reply = ask(server, ['api.test'], 1000);
  setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200));
  t.equal((await reply).outcome, 'found');
});
