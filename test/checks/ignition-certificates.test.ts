import t from 'tap';
import ignitionCertificates from '../../checks/ignition-certificates.ts';
import { certificate } from '../support/certificate.ts';
import { resultOf } from '../support/inspect.ts';

const TLS = '/var/opt/openshift/tls';
const judged = (files, base = 'okd-bootstrap-4.12') => resultOf(ignitionCertificates, { base, files });
const signer = (days) => ({ [`${TLS}/kubelet-signer.crt`]: { certificate: { days } } });
const evidence = [{ path: '/opt/openshift/tls/kubelet-signer.crt' }];

t.test('passes within the 24 hours', async (t) => {
  t.match(await judged(signer(0.9)), { status: 'pass', summary: /^2 certificates/, findings: [{ evidence }] });
});

t.test('warns in the last two hours', async (t) => t.equal((await judged(signer(0.04))).status, 'warn'));

t.test('fails past them, also before the pivot, and never holds the kubelet', async (t) => {
  t.match(await judged(signer(-0.1), 'okd-bootstrap-4.12-first-boot'), {
    status: 'fail',
    findings: [{ effect: 'cluster', neverHolds: String, evidence, fix: /empty directory/ }],
  });
});

t.test('blames the clock for a certificate from the future', async (t) => {
  t.match(await judged(signer(401)), { status: 'fail', summary: /not valid yet/, findings: [{ fix: /clock/ }] });
});

t.test('a bundle needs only one valid CA', async (t) => {
  t.equal((await judged({ [`${TLS}/ca-bundle.crt`]: certificate(-1) + certificate(9) })).status, 'pass');
});

t.test('has nothing to say after the bootstrap, on a worker, or without certificates', async (t) => {
  t.equal((await judged({ ...signer(-9), '/var/opt/openshift/.bootkube.done': '' })).status, 'skip');
  t.equal((await judged({}, 'okd-worker-4.14')).status, 'skip');
  t.equal((await judged({ [TLS]: null })).status, 'unknown');
});
