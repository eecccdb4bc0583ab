import { utimesSync } from 'node:fs';
import t from 'tap';
import check from '../../checks/control-plane-pods.ts';
import { registryAnswer } from '../../src/host/probes/registry.ts';
import { API, apiServer, controlPlane, MANIFESTS, PKI } from '../support/control-plane.ts';
import { reportOnTree } from '../support/inspect.ts';
import { live, runningFor } from '../support/system.ts';
import { writeCase } from '../support/tree.ts';

const logOf = (name) => `/var/log/pods/kube-system_${name}-node1_0/${name}/0.log`;
const logged = (name, ...lines) => ({
  [logOf(name)]: lines.map((line) => `2026-01-05T09:30:00.1Z stderr F ${line}\n`).join(''),
});

function exited(name, { ago = 10, lived = 1, ...more } = {}) {
  const finished = Date.now() - ago * 1000;
  const exit = { status: 1, created: finished - lived * 1000, finished, restarts: 0, reason: 'Error', message: '' };
  return { [name]: { runs: false, exit: { ...exit, logPath: logOf(name), ...more } } };
}

async function judged(states, files = {}, kubeletSeconds = 60, registry = { step: 'request', status: 401 }) {
  const probes = {
    [registryAnswer.id]: () => registry,
    'runtime-api': () => ({ outcome: 'serves', api: 'v1', version: '1.7.27' }),
    'container-states': ({ containers }) =>
      containers.map(({ name }) => ({ hasImage: true, runs: true, ...states[name] })),
  };
  const units = { 'kubelet.service': runningFor(kubeletSeconds), 'containerd.service': runningFor(9000) };
  const spec = controlPlane(files, live(units, probes));
  const tree = await writeCase(spec);
  for (const path of Object.keys(spec.files).filter((one) => one.startsWith(MANIFESTS)))
    utimesSync(tree.root + path, 1, 1);
  return (await reportOnTree([check], tree)).checks[0];
}

const NO_ETCD = logged(
  'kube-apiserver',
  'F0105 09:30:00.000000 1 instance.go:232] Error creating leases: error creating storage factory: context deadline exceeded',
);

t.test('a control plane that runs, or has yet to start, passes', async (t) => {
  t.equal((await judged({})).status, 'pass');
  t.equal((await judged({ etcd: { runs: false } })).status, 'pass');
  t.equal((await judged(exited('etcd', { status: 0 }))).status, 'pass');
  t.equal((await judged(exited('etcd', { ago: 100 }))).status, 'pass', "an exit from before the kubelet's start");
});

t.test('a server that exits at once fails with its last error, however long its log', async (t) => {
  const log = logged(
    'kube-apiserver',
    ...Array(30_000).fill('I0105 09:30:00.0 1 a.go:1] '.padEnd(150, 'x')),
    'Error: unknown flag: --insecure-port',
  );
  t.match((await judged(exited('kube-apiserver'), log)).findings, [
    {
      status: 'fail',
      effect: 'cluster',
      basis: 'seen',
      cause: 'control-plane-pod-crashes',
      message: /Error: unknown flag: --insecure-port$/,
    },
  ]);
});

t.test('a damaged etcd is one failure, though the API server exits too', async (t) => {
  const damage = logged(
    'etcd',
    'panic: cannot open database at /var/lib/etcd/member/snap/db (invalid database)',
    'goroutine 1 [running]:',
  );
  const { findings } = await judged(
    { ...exited('etcd'), ...exited('kube-apiserver', { lived: 20 }) },
    { ...damage, ...NO_ETCD },
  );
  t.same(
    findings.map(({ status, cause }) => [status, cause]),
    [['fail', 'etcd-data-damaged']],
  );
});

t.test('a server that waits for another fails only once the start is long over', async (t) => {
  const states = exited('kube-apiserver', { lived: 20, restarts: 3 });
  t.equal((await judged(states, NO_ETCD)).status, 'warn');
  t.equal((await judged(states, NO_ETCD, 600)).status, 'fail');
});

t.test('a crash that a file explains is left to that check', async (t) => {
  t.match(await judged(exited('kube-apiserver'), { [`${PKI}/apiserver.key`]: null }), {
    status: 'skip',
    summary: /see static-pods/,
  });
});

t.test('a missing image', async (t) => {
  const missing = { 'kube-apiserver': { hasImage: false, runs: false } };
  t.match((await judged(missing)).findings, [{ status: 'warn', cause: 'control-plane-image-missing' }]);
  t.equal((await judged(missing, {}, 600)).status, 'fail');
  t.match((await judged(missing, {}, 60, { step: 'lookup', trouble: 'ENOTFOUND' })).findings, [
    { status: 'fail', message: /registry.example.test does not resolve/ },
  ]);
  const never = { [API]: apiServer().replace('    image:', '    imagePullPolicy: Never\n    image:') };
  t.equal((await judged(missing, never)).status, 'fail');
});
