import t from 'tap';
import { okdHost } from '../../../src/facts/okd/role.ts';
import { factOf } from '../../support/inspect.ts';

const infrastructure = (status) => ({ '/var/opt/openshift/manifests/cluster-infrastructure-02-config.yml': status });
const labelled = (role) => ({ '/etc/systemd/system/kubelet.service': { replace: [['io/worker', `io/${role}`]] } });

const hosts = [
  ['okd-worker-4.14', {}, { role: 'worker', live: false, servesOwnApiName: false }],
  ['okd-worker-4.14', labelled('master'), { role: 'master' }],
  ['okd-worker-4.14', { '/etc/kubernetes/manifests/coredns.yaml': '' }, { servesOwnApiName: true }],
  ['okd-worker-4.14', { '/etc/kubernetes/disabled-manifests/coredns.yaml': '' }, { servesOwnApiName: false }],
  ['okd/live-iso-scos-skips-pivot', {}, { role: 'bootstrap', live: true }],
  ['okd-bootstrap-4.12', infrastructure('apiServerInternalIP: 192.0.2.5\n'), { servesOwnApiName: true }],
  ['okd-bootstrap-4.12', infrastructure('      apiServerInternalIPs:\n      - fd00::5\n'), { servesOwnApiName: true }],
  ['okd-bootstrap-4.12', infrastructure('apiServerInternalIPs: []\ningressIPs: null\n'), { servesOwnApiName: false }],
];
for (const [base, files, expected] of hosts) {
  t.test(`${base} with ${JSON.stringify(files)}`, async (t) => t.has(await factOf(okdHost, { base, files }), expected));
}
