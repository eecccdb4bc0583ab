import t from 'tap';
import binaries from '../../checks/binaries.ts';
import releasePivot from '../../checks/release-pivot.ts';
import { reportOn, resultOf } from '../support/inspect.ts';
import { deployment, NO_NODE_PACKAGES, recordOf, systemd } from '../support/okd.ts';

const OLD = 'okd-bootstrap-4.7-first-boot';
const UNIT = 'okd-bootstrap-4.12-first-boot';
const NEW_WORKER = 'okd/firstboot-rebase-never-finished';
const STAMP = { '/var/opt/openshift/.pivot-done': '' };
const FIRST_BOOT = '/etc/ignition-machine-config-encapsulated.json';
const RELEASE_ORIGIN = '[origin]\ncontainer-image-reference=ostree-unverified-registry:quay.io/okd/os@sha256:abc\n';
const NO_OVERLAY = { ...NO_NODE_PACKAGES, '/sysroot/ostree/repo/tmp/node-image': null };
const judged = (base, files = {}, probes = undefined) => resultOf(releasePivot, { base, files, probes });
const pivoted = (...steps) => recordOf('release-image-pivot', 'start', ...steps);
const rebaseFailed = (error) =>
  pivoted('pull-okd-os-image ok', `rebase-to-okd-os-image fail: ${error}`, `fail: ${error}`);

const finished = {
  'okd-bootstrap-4.7': /^done: the host has booted/,
  'okd-bootstrap-4.12': /^done: the host has booted/,
  'okd-bootstrap-4.19': /^done: \/usr holds/,
  'ocp-bootstrap-4.7': /^not needed/,
  'okd-worker-4.14': /^done/,
  'okd/live-iso-overlay-without-stamp': /^done: the live system/,
};
for (const [base, summary] of Object.entries(finished)) {
  t.test(`passes ${base}`, async (t) => t.match(await judged(base), { status: 'pass', summary }));
}

const waits = {
  'nothing has started': [UNIT, {}, /is pending/],
  'the old script has not run': [OLD, {}, /is pending/],
  'the node image is not pulled yet': ['okd-bootstrap-4.19', NO_OVERLAY, /is pending/],
  "a worker's first boot is due": [NEW_WORKER, {}, /is pending/],
  'the OS image is being pulled': [UNIT, pivoted('pull-okd-os-image'), /is running/],
  'one pull broke off': [UNIT, pivoted('pull-okd-os-image fail: unexpected EOF', 'pull-okd-os-image'), /is running/],
  'a deployment is staged': [UNIT, { ...STAMP, '/run/ostree/staged-deployment': 'x' }, /awaits its reboot/],
  'the other deployment is the release': [
    UNIT,
    { ...STAMP, [`${deployment('2')}.origin`]: RELEASE_ORIGIN },
    /awaits its/,
  ],
  'the release image is refused': [
    UNIT,
    recordOf('release-image', 'start', 'pull-release-image fail: unauthorized: authentication required'),
    /stuck: the registry refuses the credentials/,
  ],
  'pulls keep failing for no known reason': [
    UNIT,
    pivoted(...Array(3).fill('pull-okd-os-image fail: odd')),
    /is stuck in/,
  ],
};
for (const [name, [base, files, summary]] of Object.entries(waits)) {
  t.test(`fails for the time being when ${name}`, async (t) => {
    const findings = [
      { effect: 'kubelet', transient: true, message: /\/usr\/bin\/(hyperkube|kubelet) does not exist/ },
    ];
    t.match(await judged(base, files), { status: 'fail', summary, findings });
  });
}

const failures = {
  'a full disk': [UNIT, rebaseFailed('error: No space left on device'), /disk is full/, /restart release-image-pivot/],
  'a proxy': [UNIT, rebaseFailed('proxyconnect tcp: connection refused'), /proxy/, /NO_PROXY/],
  'DNS in mid-rebase': [UNIT, rebaseFailed('Unencapsulating base: no such host'), /does not resolve/, /name servers/],
  'a mirror that is not trusted': [
    UNIT,
    rebaseFailed(
      '(Mirrors also failed: [m.test/a: x509: certificate signed by unknown authority]): quay.io/a: no such host',
    ),
    /does not trust/,
    /additionalTrustBundle/,
  ],
  'an error that is not known': [UNIT, rebaseFailed('odd'), /failed in release-image-pivot/, /journalctl -u/],
  'a failure after the stamp': [UNIT, { ...STAMP, ...rebaseFailed('odd') }, /failed in/, /delete \S+\.pivot-done/],
  'a stamp alone': [OLD, STAMP, /stamp hides/, /delete \S+\.pivot-done/],
  'a later run that skipped the pivot': [
    UNIT,
    { ...STAMP, ...pivoted('rebase-to-okd-os-image fail: No space left on device', 'fail', 'start', 'ok') },
    /stamp hides/,
    /^Free space.*delete/,
  ],
  "OpenShift's empty unit": [
    UNIT,
    { '/etc/systemd/system/release-image-pivot.service': '\n' },
    /nothing will bring/,
    /installer/,
  ],
  'a masked unit': [
    UNIT,
    { '/etc/systemd/system/release-image-pivot.service': { link: '/dev/null' } },
    /masked/,
    /Restore/,
  ],
  'an overlay lost in a reboot': ['okd-bootstrap-4.19', NO_NODE_PACKAGES, /not mounted over/, /reprovision/],
  'a node image over Fedora CoreOS': ['okd/node-image-pull-on-fedora-coreos', {}, /Fedora CoreOS/, /print-stream-json/],
  'a release image without its packages': [
    'okd-bootstrap-4.7',
    NO_NODE_PACKAGES,
    /without a kubelet/,
    /rpm-ostree status/,
  ],
  'a worker that was rolled back': [NEW_WORKER, { [FIRST_BOOT]: null }, /runs its boot image/, /finalize-staged/],
};
for (const [name, [base, files, summary, fix]] of Object.entries(failures)) {
  t.test(`fails for ${name}`, async (t) => {
    const result = await judged(base, files);
    t.match(result, { status: 'fail', summary, findings: [{ effect: 'kubelet', fix }] });
    t.notOk(result.findings[0].transient);
  });
}

t.test('points at the line of the record, and leaves out a signed URL', async (t) => {
  const error = `Error: Get "https://cdn.test/blob?Expires=1&Key-Pair-Id=${'s3cret'.repeat(9)}": i/o timeout`;
  const result = await judged(UNIT, rebaseFailed(error));
  t.match(result.findings[0].evidence[0], { path: /release-image-pivot.json/, line: 24, text: /i\/o timeout/ });
  t.notMatch(JSON.stringify(result), /s3cret/);
});

t.test('systemd tells a running pivot from a stale stamp, and the journal tells why', async (t) => {
  t.match(await judged(OLD, STAMP, systemd({ 'release-image': 'activating' })), { summary: /is running/ });
  const errors = { 'release-image': 'error during bulk transfer for copier.request' };
  t.match(await judged(OLD, STAMP, systemd({ 'release-image': 'active' }, errors)), {
    summary: /stamp hides/,
    findings: [{ message: /podman cannot copy/, fix: /33\.20210217/ }],
  });
});

t.test('a record that was cut off is not a running pivot', async (t) => {
  const probes = systemd({ 'release-image': 'active', 'release-image-pivot': 'failed' });
  t.match(await judged(UNIT, pivoted('pull-okd-os-image'), probes), { summary: /failed in release-image-pivot/ });
});

t.test('a node whose boot image has a kubelet is only delayed, unless its first boot goes wrong', async (t) => {
  const files = { [FIRST_BOOT]: '{}' };
  t.match(await judged('okd-worker-4.14', files), { status: 'warn', findings: [{ transient: true }] });
  const unit = 'machine-config-daemon-pull';
  const probes = systemd({ [unit]: 'activating' }, { [unit]: 'Error: invalid username/password' });
  t.match(await judged('okd-worker-4.14', files, probes), {
    status: 'fail',
    findings: [{ fix: /\/var\/lib\/kubelet\/config.json/ }],
  });
});

t.test('warns of a node on another image than its config names', async (t) => {
  t.equal((await judged('okd-worker-4.14', { [`${deployment('2')}.origin`]: RELEASE_ORIGIN })).status, 'warn');
});

t.test('a missing kubelet is one failure, of the check that knows why', async (t) => {
  const statuses = async (spec) => (await reportOn([releasePivot, binaries], spec)).checks.map(({ status }) => status);
  t.same(await statuses({ base: UNIT }), ['fail', 'skip']);
  t.same(await statuses({ base: 'okd-bootstrap-4.12', files: { '/usr/bin/hyperkube': null } }), ['pass', 'fail']);
});

t.test('a bundle without programs is judged by its deployment, or not at all', async (t) => {
  t.equal((await judged('okd-bootstrap-4.12', { '/usr/bin': null })).status, 'pass');
  t.equal((await judged(OLD, { '/usr/bin': null, ...STAMP })).status, 'fail');
  t.equal((await judged('okd-bootstrap-4.19', { '/usr/bin': null })).status, 'unknown');
});

t.test('is skipped on other nodes', async (t) => t.equal((await judged('kubeadm-crio')).status, 'skip'));

t.test('a pivot whose script cannot run has failed, though it leaves no record', async (t) => {
  const script = '/var/usrlocal/bin/bootstrap-pivot.sh';
  t.match(await judged(UNIT, { [script]: null }), { status: 'fail', summary: /cannot start: .*does not exist/ });
  t.match(await judged(UNIT, { [script]: '#!/bin/bash\n' }), {
    status: 'fail',
    summary: /cannot start: .*not executable/,
  });
});
