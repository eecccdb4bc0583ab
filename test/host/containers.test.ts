import { once } from 'node:events';
import { createServer } from 'node:http2';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { containerStates } from '../../src/host/probes/cri/containers.ts';
import { encode, mapEntries } from '../../src/host/probes/cri/protobuf.ts';
import { scratchFolder } from '../support/tree.ts';

const containers = [{ namespace: 'kube-system', pod: 'etcd', name: 'etcd', image: 'etcd:3' }];
const listed = (id, pod, created, state) => ({
  1: id,
  6: state,
  7: created,
  8: mapEntries({ 'io.kubernetes.pod.name': pod }),
});

/** A call that `answers` lacks is never answered. */
async function runtime(t, answers) {
  const socket = join(scratchFolder(), 'cri.sock');
  const server = createServer().on('stream', (stream, { ':path': path }) => {
    const answer = answers[path.split('/').at(-1)];
    stream.on('error', () => undefined).resume();
    if (!answer) return;
    stream.respond({ ':status': 200, 'grpc-status': '0' });
    stream.end(Buffer.concat([Buffer.alloc(5), encode(answer)]));
  });
  await once(server.listen(socket), 'listening');
  t.teardown(() => server.close());
  return socket;
}

t.test("gives the pod's latest container, and outlives the end of the run", async (t) => {
  const socket = await runtime(t, {
    Version: {},
    ImageStatus: {},
    ListContainers: {
      1: [listed('old', 'etcd-node1', 1, 1), listed('new', 'etcd-node1', 2, 2), listed('x', 'other', 3, 1)],
    },
    ContainerStatus: { 1: { 2: { 2: 4 }, 4: 2e6, 6: 5e6, 7: 2, 15: '/var/log/pods/4.log' } },
  });
  const run = new AbortController();
  const states = await containerStates.run({ socket, timeoutMs: 60_000, containers }, run.signal);
  run.abort();
  await setImmediate();
  t.match(states, [{ hasImage: false, runs: false, exit: { status: 2, restarts: 4, finished: 5, logPath: /4.log$/ } }]);
});

t.test('a runtime that does not answer is no evidence', async (t) => {
  const question = { socket: await runtime(t, {}), timeoutMs: 50, containers };
  const run = new AbortController();
  await t.rejects(containerStates.run(question, run.signal), /could not be asked: it does not answer/);
  run.abort();
});
