import t from 'tap';
import check from '../../checks/feature-gates.ts';
import { resultOf } from '../support/inspect.ts';
import { node } from '../support/kubelet.ts';

const outcomes = [
  ['1.24.0', 'CSIMigration: false', 'pass'],
  ['1.25.0', 'CSIMigration: true', 'pass'],
  ['1.25.0', 'CSIMigration: false', 'fail', /locked to true since 1.25/],
  ['1.27.0', 'CSIMigration: true', 'fail', /removed in 1.27/],
  ['1.60.0', 'CSIMigration: true', 'fail', /removed in 1.27/],
  [null, 'CSIMigration: true', 'unknown'],
  [null, 'RotateKubeletServerCertificate: true', 'pass'],
  ['1.24.0', 'DynamicKubeletConfig: true', 'fail', /locked to false/],
  ['1.30.0', 'ImageVolume: true', 'fail', /came in 1.31/],
  ['1.27.0', 'UnauthenticatedHTTP2DOSMitigation: true', 'warn', /patch release/],
  ['1.34.0', 'constructor: true', 'warn', /Unless this build adds it/],
  ['1.34.0', 'GracefulNodeShutdown: false', 'pass'],
  [
    '1.35.0',
    'GracefulNodeShutdown: false, WindowsGracefulNodeShutdown: false',
    'fail',
    /BasedOnPodPriority \(on by default\)/,
  ],
  ['1.35.0', 'ClusterTrustBundleProjection: true', 'fail', /ClusterTrustBundle is off by default/],
  ['1.35.0', 'ClusterTrustBundleProjection: true, ClusterTrustBundle: true', 'pass'],
  ['1.35.0', 'ClusterTrustBundleProjection: true, AllBeta: true', 'pass'],
];
for (const [version, gates, status, message = String] of outcomes) {
  t.test(`${gates} on ${version} is ${status}`, async (t) => {
    t.match(await resultOf(check, node({ version, config: `featureGates: {${gates}}` })), {
      status,
      findings: [{ message }],
    });
  });
}

t.test('a misspelt gate gets the nearest name', async (t) => {
  t.match(await resultOf(check, node({ args: '--feature-gates=nodeswap=true' })), {
    status: 'warn',
    findings: [{ fix: /write NodeSwap/ }],
  });
});

t.test('a flag mends a locked gate of the config only before 1.32', async (t) => {
  const spec = { config: 'featureGates: {CPUManager: false}', args: '--feature-gates=CPUManager=true' };
  t.equal((await resultOf(check, node({ ...spec, version: '1.31.0' }))).status, 'pass');
  t.equal((await resultOf(check, node({ ...spec, version: '1.32.0' }))).status, 'fail');
});

t.test("OpenShift's kubelet passes over unknown and removed gates, but not over locked ones", async (t) => {
  const files = {
    '/etc/kubernetes/kubelet.conf': { replace: [['featureGates:\n', 'featureGates:\n  IPv6DualStack: true\n']] },
  };
  t.equal((await resultOf(check, { base: 'okd-worker-4.14', files })).status, 'pass');
  t.match(await resultOf(check, 'okd/locked-feature-gate-carried-over'), {
    status: 'fail',
    findings: [{ permanent: /KubeletConfig resource/ }],
  });
});

t.test('on a live host the kubelet settles a doubtful gate', async (t) => {
  const program = ({ args: [config, gates] }) => {
    if (!gates) return { exitCode: 0, stdout: 'Kubernetes v1.34.3', stderr: '' };
    return {
      exitCode: 1,
      stdout: '',
      stderr: gates.includes('Typo') ? 'unrecognized feature gate: Typo' : `failed to load ${config}`,
    };
  };
  const { findings } = await resultOf(
    check,
    node({ version: null, config: 'featureGates: {Vendor: true, Typo: true}', probes: { program } }),
  );
  t.strictSame(
    findings.map(({ status, summary }) => `${status}: ${summary}`),
    ['fail: unknown feature gate Typo'],
  );
});
