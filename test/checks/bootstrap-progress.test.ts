import t from 'tap';
import bootstrapProgress from '../../checks/bootstrap-progress.ts';
import { resultOf } from '../support/inspect.ts';
import { recordOf } from '../support/okd.ts';

const judged = (files, base = 'okd-bootstrap-4.12') => resultOf(bootstrapProgress, { base, files });
const bootkube = (...steps) => recordOf('bootkube', ...steps);
const TIMEOUT = [
  'start',
  'cb-bootstrap fail: Error: error while checking pod status: timed out waiting for the condition',
  'fail',
];
const BAD_MANIFEST = ['start', 'mco-bootstrap fail: error parsing 99-site.yaml', 'fail'];
const ON_PREMISES = {
  '/var/opt/openshift/manifests/cluster-infrastructure-02-config.yml':
    'status:\n  platformStatus:\n    vsphere:\n      apiServerInternalIPs:\n      - 192.0.2.5\n',
};

const healthy = {
  'before bootkube': [{}, /yet to start/],
  'while rendering': [bootkube('start', 'cvo-bootstrap ok', 'etcd-bootstrap'), /preparing/],
  'while waiting': [bootkube('start', 'check-api-int-url fail', 'cb-bootstrap'), /waiting for masters/],
  'just after a time-out': [bootkube(...TIMEOUT), /waiting for masters/],
  'after many time-outs': [
    bootkube(...TIMEOUT, ...TIMEOUT, ...TIMEOUT, 'start', 'cb-bootstrap'),
    /waiting for masters/,
  ],
  'after a loop that was mended': [
    bootkube(...BAD_MANIFEST, ...BAD_MANIFEST, ...BAD_MANIFEST, 'start', 'mco-bootstrap ok'),
    /preparing/,
  ],
  'on premises, before api-int is served': [
    { ...ON_PREMISES, ...bootkube('start', 'resolve-api-int-url fail', 'cb-bootstrap') },
    /waiting for masters/,
  ],
  'with stamps and no records': [{ '/var/opt/openshift/mco-bootstrap.done': '' }, /waiting for masters/],
  'on a single node': [
    {
      '/run/ostree-live': '',
      '/etc/systemd/system/install-to-disk.service': '[Unit]\n',
      ...bootkube('start', 'cb-bootstrap'),
    },
    /in place/,
  ],
  'when complete': [{ '/var/opt/openshift/.bootkube.done': '', ...bootkube(...BAD_MANIFEST) }, /is complete/],
};
for (const [name, [files, summary]] of Object.entries(healthy)) {
  t.test(`passes ${name}, and says what comes next`, async (t) => {
    t.match(await judged(files), { status: 'pass', summary, findings: [{ fix: String }] });
  });
}

t.test('gives a timeline', async (t) => {
  const [finding] = (await judged(bootkube(...TIMEOUT, 'start', 'cb-bootstrap'))).findings;
  t.same(
    finding.evidence.map(({ text }) => text),
    [
      '2023-03-06T10:00:21Z release-image.service done',
      '2023-03-06T10:05:01Z release-image-pivot.service done (run 2)',
      '2023-03-06T10:04:00Z bootkube.service running at cb-bootstrap (run 2)',
    ],
  );
  t.match(finding, { message: /restarted 1 time,/, fix: /Boot the masters/ });
});

const failures = {
  'a stage that failed': [bootkube(...BAD_MANIFEST), /bootkube.service fails at mco-bootstrap/],
  'a loop that is caught running': [
    bootkube(...BAD_MANIFEST, ...BAD_MANIFEST, ...BAD_MANIFEST, 'start'),
    /mco-bootstrap/,
  ],
  'an image that cannot be pulled': [
    bootkube('start', 'etcd-bootstrap fail: Error: initializing source docker://m.test/a: manifest unknown', 'fail'),
    /does not hold the image/,
  ],
  'a lookup that ends the service': [bootkube('start', 'resolve-api-int-url fail', 'fail'), /resolve-api-int-url/],
  "CRI-O's configuration": [recordOf('crio-configure', 'start', 'fail: odd'), /crio-configure.service fails/],
  'a release image that never comes': [
    recordOf(
      'release-image',
      'start',
      ...Array(3).fill('pull-release-image fail: dial tcp 192.0.2.1:443: i/o timeout'),
    ),
    /cannot be reached/,
  ],
};
for (const [name, [files, summary]] of Object.entries(failures)) {
  t.test(`fails for ${name}`, async (t) => {
    t.match(await judged(files), { status: 'fail', summary, findings: [{ effect: 'cluster' }] });
  });
}

t.test('warns where bootkube goes on', async (t) => {
  const unresolved = bootkube('start', 'resolve-api-int-url fail', 'cb-bootstrap');
  t.match(await judged(unresolved), { status: 'warn', summary: /api-int/ });
  t.equal((await judged(bootkube('start', 'cb-bootstrap fail: connection refused', 'fail'))).status, 'warn');
});

t.test('leaves the pivot and the certificates to their checks', async (t) => {
  t.match(await judged({}, 'okd-bootstrap-4.12-first-boot'), { status: 'skip', summary: /release-pivot/ });
  const expired = { '/var/opt/openshift/tls/kubelet-signer.crt': { certificate: { days: -1 } } };
  t.match(await judged(expired), { status: 'skip', summary: /ignition-certificates/ });
});

t.test('is skipped on a worker', async (t) => t.equal((await judged({}, 'okd-worker-4.14')).status, 'skip'));
