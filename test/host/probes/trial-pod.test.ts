import { spawnSync } from 'node:child_process';
import { createServer } from 'node:http2';
import t from 'tap';
import { encode, Message, mapEntries } from '../../../src/host/probes/cri/protobuf.ts';
import { podCgroup } from '../../../src/host/probes/cri/trial-cgroups.ts';
import { isOursToRemove, newTrialUid } from '../../../src/host/probes/cri/trial-uid.ts';
import { trialPod } from '../../../src/host/probes/trial-pod.ts';
import { scratchFolder } from '../../support/tree.ts';

const NAMESPACE = 'kubelet-preflight.trial';
const info = (key, value) => ({ 2: mapEntries({ [key]: JSON.stringify(value) }) });
const withOptions = (options) => () =>
  info('config', { containerd: { defaultRuntimeName: 'runc', runtimes: { runc: { options } } } });
const refusing = (words) => () => {
  throw new Error(words);
};

/** A runtime that keeps a list of sandboxes. Each of `changes` gets the request and the usual handler. */
async function tryOn(t, changes = {}, { sandboxes = new Map(), signal, ...request } = {}) {
  const requests = {};
  const usual = {
    Version: () => ({ 3: '1.6.20' }),
    Status: withOptions({ SystemdCgroup: true }),
    RunPodSandbox(asked) {
      const metadata = asked.message(1).message(1);
      sandboxes.set(`id-${metadata.text(2)}`, { 2: metadata.text(2), 3: metadata.text(3) });
      return { 1: `id-${metadata.text(2)}` };
    },
    PodSandboxStatus: () => info('info', { image: 'pause:1' }),
    CreateContainer: () => ({ 1: 'container' }),
    StartContainer: () => ({}),
    ListPodSandbox: () => ({ 1: [...sandboxes].map(([id, metadata]) => ({ 1: id, 2: metadata })) }),
    RemovePodSandbox: (asked) => sandboxes.delete(asked.text(1)) && {},
  };
  const server = createServer().on('stream', async (stream, headers) => {
    stream.on('error', () => undefined);
    const method = headers[':path'].split('/').at(-1);
    const chunks = [];
    await new Promise((resolve) => stream.on('data', (chunk) => chunks.push(chunk)).on('end', resolve));
    requests[method] = new Message(Buffer.concat(chunks).subarray(5));
    const handler = changes[method] ?? usual[method];
    try {
      const body = encode(await handler(requests[method], usual[method]));
      stream.respond({}, { waitForTrailers: true });
      stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' }));
      stream.end(Buffer.concat([Buffer.alloc(5), body]));
    } catch ({ message }) {
      const status = { 'grpc-status': handler ? '2' : '12', 'grpc-message': encodeURIComponent(message) };
      stream.respond(status, { endStream: true });
    }
  });
  const socket = `${scratchFolder()}/s`;
  await new Promise((resolve) => server.listen(socket, resolve));
  t.teardown(() => void server.close());
  const whole = { socket, timeoutMs: 60_000, asksRuntime: false, kubeletRuns: false, ...request };
  const answer = await trialPod.run(whole, signal ?? new AbortController().signal);
  return { answer, requests, left: [...sandboxes.keys()] };
}

const parentOf = ({ requests }) => requests.RunPodSandbox.message(1).message(8).text(1);

t.test("runs the sandbox's image on the node's network, and removes it", async (t) => {
  const { answer, requests, left } = await tryOn(t);
  t.match(answer, { outcome: 'ran', notRemoved: undefined });
  const [sandbox, container] = [requests.RunPodSandbox.message(1), requests.CreateContainer.message(2)];
  t.equal(sandbox.message(8).message(2).message(1).number(1), 2);
  t.equal(container.message(2).text(1), 'pause:1');
  t.match(
    `${sandbox.text(3)}/${container.text(11)}`,
    /^\/run\/kubelet-preflight-\d+-\d+\/trial\.log$/,
    'with no log path, a kubelet that collects the container deletes links in /',
  );
  t.same(left, []);
});

t.test('names cgroups as the kubelet does', async (t) => {
  t.equal(podCgroup('cgroupfs', ['my-root'], 'a-b'), '/my-root/kubepods/besteffort/poda-b');
  t.equal(
    podCgroup('systemd', [], 'a-b'),
    '/kubepods.slice/kubepods-besteffort.slice/kubepods-besteffort-poda_b.slice',
  );
  const besideKubelet = podCgroup('cgroupfs', [], newTrialUid(), true).split('/').at(-1);
  t.not(besideKubelet.split('pod').length, 2, 'a running kubelet does not take it for an orphan');
  t.ok(isOursToRemove(besideKubelet));
  t.match(podCgroup('systemd', ['my-root'], 'a'), /^\/my_root\.slice\/my_root-kubepods\.slice\//);
});

t.test('gives the cgroup parent that the kubelet would', async (t) => {
  const kubelet = { driver: 'cgroupfs', cgroupRoot: [] };
  const reports = { RuntimeConfig: () => ({ 1: {} }) };
  t.equal(parentOf(await tryOn(t, {}, { driver: 'cgroupfs' })), '', 'none without cgroupsPerQOS');
  t.match(parentOf(await tryOn(t, reports, kubelet)), /^\/kubepods\/besteffort\/pod/);
  t.match(parentOf(await tryOn(t, reports, { ...kubelet, asksRuntime: true })), /\.slice$/, 'the reported driver');
  t.match(parentOf(await tryOn(t, {}, { ...kubelet, asksRuntime: true })), /^\/kubepods\//, 'its own, unanswered');
  t.match(parentOf(await tryOn(t, {}, { cgroupRoot: [] })), /\.slice$/, "the runtime's, where its own is not known");
});

t.test('learns the driver that the runtime uses', async (t) => {
  const driverBy = async (changes) => (await tryOn(t, changes, { driver: 'systemd' })).answer.drivers?.runtime;
  t.equal(await driverBy({ Status: withOptions(null), RuntimeConfig: () => ({ 1: {} }) }), 'cgroupfs');
  t.equal(await driverBy({ Status: withOptions({ systemdcgroup: true }) }), 'systemd');
  t.equal(await driverBy({ Status: () => ({}), RuntimeConfig: () => ({ 1: { 1: 1 } }) }), 'cgroupfs');
  t.equal(await driverBy({ Status: withOptions({}) }), undefined);
});

t.test('passes on a refusal, without secrets, and removes the sandbox', async (t) => {
  const { answer, left } = await tryOn(t, { StartContainer: refusing('no hook at https://me:hunter2@x.example é') });
  t.match(answer, { outcome: 'refused', call: 'StartContainer', words: /^no hook at .* é$/ });
  t.notMatch(answer.words, 'hunter2');
  t.same(left, []);
});

t.test('waits for a runtime that is starting', async (t) => {
  let calls = 0;
  const Version = (_, usual) => (++calls < 3 ? refusing('server is not initialized yet')() : usual());
  t.match((await tryOn(t, { Version })).answer, { outcome: 'ran' });
});

t.test('takes no sandbox that a kubelet has stopped for a refusal', async (t) => {
  let calls = 0;
  const once = { CreateContainer: (_, usual) => (++calls === 1 ? refusing('not running')() : usual()) };
  t.match(await tryOn(t, once, { kubeletRuns: true }), { answer: { outcome: 'ran' }, left: { length: 0 } });
  const always = {
    CreateContainer: refusing('not running'),
    PodSandboxStatus: (_, usual) => ({ ...usual(), 1: { 3: 1 } }),
  };
  t.match((await tryOn(t, always, { kubeletRuns: true })).answer, { outcome: 'not-made' });
  t.match((await tryOn(t, always)).answer, { outcome: 'refused' }, 'with no kubelet, it ended by itself');
});

t.test("a time-out is no refusal, be it the agent's or the runtime's", async (t) => {
  const hung = await tryOn(t, { StartContainer: () => new Promise(() => undefined) }, { timeoutMs: 500 });
  t.match(hung, { answer: { outcome: 'timed-out' }, left: { length: 0 } });
  t.match((await tryOn(t, { RunPodSandbox: refusing('context deadline exceeded') })).answer, { outcome: 'timed-out' });
});

t.test('when interrupted it starts nothing more, and removes what it has', async (t) => {
  const stop = new AbortController();
  const RunPodSandbox = (asked, usual) => {
    stop.abort();
    return usual(asked);
  };
  const { requests, left } = await tryOn(t, { RunPodSandbox }, { signal: stop.signal });
  t.same([requests.CreateContainer, left], [undefined, []]);
});

t.test('removes what a killed run left, and nothing else', async (t) => {
  const ended = `preflight-${spawnSync('true').pid}-${Date.now()}`;
  const sandboxes = new Map([
    ['killed', { 2: ended, 3: NAMESPACE }],
    ['of an earlier boot', { 2: `preflight-${process.ppid}-1000`, 3: NAMESPACE }],
    ['under way', { 2: `preflight-${process.ppid}-${Date.now()}`, 3: NAMESPACE }],
    ['a real pod', { 2: ended, 3: 'default' }],
  ]);
  t.same((await tryOn(t, {}, { sandboxes })).left, ['under way', 'a real pod']);
});

t.test('says when the pod stays', async (t) =>
  t.match((await tryOn(t, { RemovePodSandbox: refusing('busy') })).answer, { outcome: 'ran', notRemoved: 'busy' }),
);
