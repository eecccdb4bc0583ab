import t from 'tap';
import check from '../../checks/node-labels.ts';
import { resultOf } from '../support/inspect.ts';
import { node } from '../support/kubelet.ts';

const outcomes = [
  ['1.34.0', 'team=a,bare,,node.kubernetes.io/pool=b,x.kubelet.kubernetes.io/c=,topology.kubernetes.io/zone=d', 'pass'],
  ['1.34.0', 'notkubernetes.io/role=a,kubernetes.io=b', 'pass'],
  [
    '1.34.0',
    'node-role.kubernetes.io/worker= --node-labels=a=b',
    'fail',
    /kubectl label node NODE node-role.kubernetes.io\/worker=/,
  ],
  ['1.34.0', 'kubernetes.io/role=node', 'fail'],
  ['1.34.0', 'sigs.k8s.io/a=b', 'fail'],
  ['1.15.0', 'kubernetes.io/role=node', 'warn'],
  ['1.12.7', 'node-role.kubernetes.io/node=', 'warn'],
  ['1.25.0', 'a=b/c', 'fail', /at most 63/],
  ['1.24.0', 'a=b/c', 'warn'],
  ['1.34.0', `a=${'b'.repeat(64)}`, 'fail'],
  ['1.34.0', 'Example.com/a=b', 'fail'],
  ['1.34.0', 'a=b/c,a=d', 'pass'],
  ['1.99.0', 'topology.kubernetes.io/rack=a', 'skip'],
  ['1.99.0', 'node-role.kubernetes.io/worker=', 'fail'],
];
for (const [version, labels, status, fix] of outcomes) {
  t.test(`${labels} on ${version} is ${status}`, async (t) => {
    t.match(await resultOf(check, node({ version, args: `--node-labels=${labels}` })), {
      status,
      findings: [fix ? { fix } : {}],
    });
  });
}

t.test("OpenShift's kubelet may set its own roles, and no others", async (t) => {
  t.equal((await resultOf(check, 'hosts/okd-worker-4.14')).status, 'pass');
  const files = {
    '/etc/systemd/system/kubelet.service': { replace: [['kubernetes.io/worker', 'kubernetes.io/infra']] },
  };
  t.match(await resultOf(check, { base: 'okd-worker-4.14', files }), {
    status: 'fail',
    findings: [{ permanent: /MachineConfig/ }],
  });
});
