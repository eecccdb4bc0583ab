import t from 'tap';
import { builtInChecks } from '../../checks/index.ts';
import check from '../../checks/trial-pod.ts';
import { reportOn } from '../support/inspect.ts';
import { containerd1, containerd2, crio, docker, expectEach, KUBELET_CONFIG, replaced } from '../support/runtimes.ts';

function tried(answer, spec = containerd1(), active = 'active') {
  const block = `LoadState=loaded\nActiveState=${active}\nSubState=running\nResult=success\nExecMainStatus=0`;
  const probes = {
    program: () => ({ exitCode: 0, stdout: Array(5).fill(block).join('\n\n'), stderr: '' }),
    'runtime-api': () => ({ outcome: 'serves', api: 'v1', version: '1.7.20' }),
    'trial-pod': typeof answer === 'function' ? answer : () => answer,
  };
  return { ...spec, probes, settings: { trial: true } };
}
const RAN = { outcome: 'ran' };
const refusal = (words, call = 'RunPodSandbox') => ({ outcome: 'refused', call, words });

// In the words of containerd 1.6.20, and of CRI-O 1.34.11.
const NO_RUNC = 'OCI runtime create failed: exec: "runc": executable file not found in $PATH: unknown';
const NO_PULL =
  'failed to get sandbox image "registry.invalid/pause:3.10": failed to pull image "registry.invalid/pause:3.10": dial tcp: lookup registry.invalid on 192.0.2.15:53: read: connection refused';
const NO_LAYER =
  'failed to create containerd container: failed to stat parent: stat /x/1/fs: no such file or directory';
const NO_SLICE =
  'cri-o configured with systemd cgroup manager, but did not receive slice as parent: /kubepods/besteffort';

expectEach(t, check, 'pass', { 'a pod that ran': [tried(RAN), /containerd started a sandbox and a container/] });
expectEach(t, check, 'fail', {
  'a known refusal, with its fix': [
    tried(refusal(NO_LAYER)),
    /image store is damaged.*failed to stat parent.*crictl rmi/,
  ],
  'any other refusal': [
    tried(refusal('no way', 'StartContainer')),
    /Asked for a container, containerd answers: no way/,
  ],
});
expectEach(t, check, 'warn', { 'a pod that stays': [tried({ ...RAN, notRemoved: 'busy' }), /could not be removed/] });
expectEach(t, check, 'unknown', {
  'a time-out': [tried({ outcome: 'timed-out' }), /within 6 s/],
  'a stopped runtime': [tried(RAN, containerd1(), 'inactive'), /containerd is not running/],
  Docker: [tried(RAN, docker()), /no pod is tried on Docker/],
});
expectEach(t, check, 'skip', { 'no --trial': [{ ...tried(t.fail), settings: {} }, /needs --trial/] });

const ids = ['binaries', 'containerd-opt-path', 'cgroup-driver', 'trial-pod'];
const some = builtInChecks.filter(({ id }) => ids.includes(id));
async function failures(spec) {
  const { checks } = await reportOn(some, spec);
  return checks.flatMap(({ id, findings }) => findings.flatMap((one) => (one.status === 'fail' ? { id, ...one } : [])));
}
const witnesses = async (spec) => (await failures(spec)).map(({ id, basis }) => `${id} ${basis}`);
const withoutRunc = containerd1({ '/usr/sbin/runc': null });
const ownDriver = replaced('cgroupDriver: systemd', 'cgroupDriver: cgroupfs', KUBELET_CONFIG);

t.test('a refusal that the model explains is one failure, with both witnesses', async (t) => {
  const found = await failures(tried(refusal(NO_RUNC), withoutRunc));
  t.match(found, { length: 1, 0: { id: 'binaries', basis: 'both', neverHolds: undefined } });
  t.equal(found[0].evidence.at(-1).text, `RunPodSandbox failed: ${NO_RUNC}`);
});

t.test('a time-out, a failed pull or another cause confirms nothing', async (t) => {
  t.same(await witnesses(tried({ outcome: 'timed-out' }, withoutRunc)), ['binaries predicted']);
  for (const words of [NO_PULL, NO_LAYER])
    t.same(await witnesses(tried(refusal(words), withoutRunc)), ['binaries predicted', 'trial-pod seen']);
  t.match(await failures(tried(refusal(NO_PULL))), [{ neverHolds: String, transient: true }]);
});

t.test("a trial says nothing of the config's extra programs", async (t) => {
  const settings = { trial: true, extraPrograms: ['helm'] };
  t.same(await witnesses({ ...tried(refusal(NO_RUNC), withoutRunc), settings }), [
    'binaries both',
    'binaries predicted',
  ]);
});

t.test("a driver mismatch is confirmed by a refusal, or by the runtime's answer", async (t) => {
  const mismatched = containerd1(ownDriver);
  const answering = (runtime) => tried({ ...RAN, drivers: { kubelet: 'cgroupfs', runtime } }, mismatched);
  t.same(await witnesses(answering('systemd')), ['cgroup-driver both']);
  t.same(await witnesses(answering('cgroupfs')), ['cgroup-driver predicted']);
  t.same(await witnesses(tried(refusal(NO_SLICE), crio(ownDriver, { kubelet: '1.29.0' }))), ['cgroup-driver both']);
});

t.test('the trial does not go by assumed versions', async (t) => {
  const requests = [];
  await failures(tried((asked) => requests.push(asked) && RAN, containerd2(ownDriver, { kubelet: '1.30.3' })));
  t.match(requests, { length: 1, 0: { driver: undefined, cgroupRoot: [] } });
});
