import t from 'tap';
import { composed, diagnosed, failed, failedIds, outcome } from '../support/logs.ts';

const at = (minute, line) => `Jan 05 09:${String(minute).padStart(2, '0')}:00 node1 ${line}\n`;
const kubelet = (minute, words) => at(minute, `kubelet[7]: I0105 09:00:00.1 7 kubelet.go:1] ${words}`);
const STARTED = kubelet(1, '"Started kubelet"');
const REFUSED = '"Unable to register node with API server" err="dial tcp 192.0.2.1:6443: connect: connection refused"';
const NO_NETWORK = '"Container runtime network not ready" networkReady="NetworkReady=false"';
const MISSING = 'kubelet.sh[7]: /usr/local/bin/kubelet.sh: line 7: /usr/bin/hyperkube: No such file or directory';

t.test('gives the first line, the count and the echoes of a cause', async (t) => {
  const [{ findings }] = failed(await diagnosed(composed('client-certificate-expired-a')));
  t.match(findings, { length: 1, 0: { count: 2, message: /2 lines, with 4 echoes/, evidence: [{ line: 7 }] } });
});

t.test('counts harmless lines', async (t) => {
  t.match(
    (await diagnosed(composed('healthy-kubelet-first-start'))).checks[0].summary,
    /17 lines, 6 known to be harmless/,
  );
});

t.test('a fault that is over is no failure, and is named', async (t) => {
  const report = await diagnosed(composed('swap-on-a') + composed('healthy-kubelet-first-start'));
  t.match(report, { verdict: 'pass', checks: [{ findings: [{ message: /Over by then: swap is on/ }] }] });
});

t.test('health before a fault does not excuse it', async (t) => {
  t.same(failedIds(await diagnosed(composed('healthy-kubelet-first-start') + composed('swap-on-a'))), ['swap']);
});

t.test('"Started kubelet" does not cure what fails after it', async (t) => {
  t.same(failedIds(await diagnosed(composed('cgroup-controller-missing-a') + STARTED)), ['cgroups']);
});

t.test('of two faults in turn, the later one stands', async (t) => {
  t.same(failedIds(await diagnosed(composed('unknown-flag-a') + composed('swap-on-a'))), ['swap']);
  t.same(failedIds(await diagnosed(composed('swap-on-a') + composed('unknown-flag-a'))), ['kubelet-flags']);
});

t.test("a runtime's fault explains the kubelet's complaint about it, and no other", async (t) => {
  const toml = at(
    0,
    'containerd[7]: containerd: failed to load TOML: /etc/containerd/config.toml: (3, 1): parsing error',
  );
  t.same(failedIds(await diagnosed(toml + kubelet(0, 'failed to run Kubelet: validate service connection'))), [
    'runtime-config',
  ]);
  t.same(failedIds(await diagnosed(toml + composed('swap-on-a'))), ['runtime-config', 'swap']);
});

t.test('a pull that fails explains the missing kubelet', async (t) => {
  t.same(failedIds(await diagnosed(composed('release-image-unauthorized-a') + at(1, MISSING))), ['pull-secret']);
});

t.test('a rebase that failed is not cured by the run that skips it', async (t) => {
  const rebase = at(0, 'release-image-download.sh[7]: Error: error during bulk transfer for copier.request');
  const skipped = at(1, 'systemd[1]: Finished Download the OpenShift Release Image.');
  t.same(failedIds(await diagnosed(rebase + skipped + at(2, MISSING))), ['boot-image']);
});

t.test('a missing kubelet is expected while the pivot runs, and only then', async (t) => {
  const pivot = at(0, 'systemd[1]: Starting Pivot bootstrap to the OpenShift Release Image...');
  t.equal((await diagnosed(pivot + at(2, MISSING))).verdict, 'warn');
  t.equal((await diagnosed(pivot + at(40, MISSING))).verdict, 'fail');
  t.equal(
    (
      await diagnosed(
        pivot +
          at(2, MISSING) +
          at(5, 'systemd[1]: Started Kubernetes Kubelet.') +
          composed('incident-bootstrap-waiting-for-masters'),
      )
    ).verdict,
    'pass',
  );
});

t.test('an outage whose lines stop is over, unless the log is only an excerpt', async (t) => {
  const outage = STARTED + kubelet(2, REFUSED).repeat(3);
  const later = kubelet(50, 'Nameserver limits exceeded');
  t.equal((await diagnosed(outage + later.repeat(30))).verdict, 'pass');
  t.same(failedIds(await diagnosed(outage + later)), ['api-server']);
});

t.test('a node without a network fails only once that has lasted', async (t) => {
  t.equal((await diagnosed(STARTED + kubelet(1, NO_NETWORK) + kubelet(2, NO_NETWORK))).verdict, 'warn');
  t.same(failedIds(await diagnosed(STARTED + kubelet(1, NO_NETWORK) + kubelet(30, NO_NETWORK))), ['cni']);
});

t.test('what is not recognised is unknown', async (t) => {
  const errors = at(3, 'kubelet[7]: E0105 09:03:00.1 7 new.go:1] something odd').repeat(3);
  for (const log of ['', 'GET /index.html 200\n', Buffer.from([0, 255, 1, 10]), STARTED + errors]) {
    t.equal((await diagnosed(log)).verdict, 'unknown');
  }
});

t.test('secrets in a line stay out of the report', async (t) => {
  const urls = `http://me:s3cret@proxy.test https://cdn.test/b?Expires=1&Policy=${'s3cret'.repeat(9)}`;
  const report = await diagnosed(at(0, `release-image-download.sh[7]: Error: ${urls} ${'x '.repeat(60)}: i/o timeout`));
  t.equal(report.verdict, 'fail');
  t.notMatch(JSON.stringify(report), /s3cret/);
});

t.test('a runtime that started is not yet a healthy node', async (t) => {
  t.equal(
    (await diagnosed(at(0, 'containerd[7]: level=info msg="containerd successfully booted"'))).verdict,
    'unknown',
  );
});

const REGISTERED = kubelet(1, '"Successfully registered node"');
const LEASE = 'Failed to update lease: dial tcp 192.0.2.1:6443: connect: connection refused';

t.test('an outage under a working kubelet warns at first, fails as it lasts, and ends in silence', async (t) => {
  const begun = REGISTERED + kubelet(5, LEASE).repeat(3);
  const lasting = begun + kubelet(6, LEASE) + kubelet(7, LEASE);
  t.same(outcome(await diagnosed(begun)), ['warn', 'warn api-unreachable']);
  t.same(outcome(await diagnosed(lasting)), ['fail', 'fail api-unreachable']);
  t.same(outcome(await diagnosed(lasting + at(11, 'cron[9]: done'))), ['pass']);
  t.same(outcome(await diagnosed(begun + kubelet(40, LEASE).repeat(3))), ['warn', 'warn api-unreachable']);
});

t.test('mishaps with a cure between them do not add up', async (t) => {
  const mishap = (minute) => kubelet(minute, '"RunPodSandbox from runtime service failed" err="odd"');
  const started = kubelet(3, '"Observed pod startup duration"');
  t.equal((await diagnosed(mishap(2) + started + mishap(4))).verdict, 'warn');
  t.equal((await diagnosed(started + mishap(4) + mishap(5))).verdict, 'fail');
});

t.test('one error without a signature is not passed over, unless it is of another program', async (t) => {
  const report = await diagnosed(REGISTERED + at(2, 'containerd[7]: level=error msg="something odd"'));
  t.match(report, { verdict: 'unknown', checks: [{ findings: [{ evidence: [{ text: /something odd/ }] }] }] });
  t.equal((await diagnosed(`Error: something odd\n${REGISTERED}`)).verdict, 'unknown');
  t.equal((await diagnosed(REGISTERED + at(2, 'shipper[7]: level=error msg="something odd"'))).verdict, 'pass');
});

t.test('an error that keeps coming is not passed over because a pod started', async (t) => {
  const errors = Array.from({ length: 12 }, (_, minute) => at(minute, 'crio[7]: level=error msg="odd"')).join('');
  t.equal((await diagnosed(errors + kubelet(11, '"Observed pod startup duration"'))).verdict, 'unknown');
});

t.test("a script that fails without the word error has its last line quoted, and no other program's", async (t) => {
  const log = [
    'configure-ovs.sh[7]: no default route was found in 12 tries',
    'configure-ovs.sh[7]: + exit 1',
    'crio[8]: level=error msg="something odd"',
    "systemd[1]: ovs-configuration.service: Failed with result 'exit-code'.",
  ];
  const [{ findings }] = failed(await diagnosed(log.map((line) => at(1, line)).join('')));
  t.same(
    findings[0].evidence.map(({ line }) => line),
    [1, 4],
  );
});

t.test('a runtime that keeps crashing fails, though it has just started again', async (t) => {
  const round = [
    'crio[7]: panic: nil map',
    'systemd[1]: crio.service: Main process exited, code=exited, status=2',
    'systemd[1]: Started crio.service',
  ]
    .map((line) => at(2, line))
    .join('');
  t.same(outcome(await diagnosed(REGISTERED + round.repeat(3))), ['fail', 'fail runtime-crashes']);
  t.same(failedIds(await diagnosed(REGISTERED + round)), []);
});

t.test("a bootstrap's health does not end a master's fault", async (t) => {
  const log =
    composed('incident-api-int-lookup-has-no-nameserver') + composed('incident-bootstrap-waiting-for-masters');
  t.same(outcome(await diagnosed(log)), ['fail', 'fail no-name-server']);
});

t.test("kubeadm's error explains the kubelet that waits for its config", async (t) => {
  const error =
    "error execution phase preflight: couldn't validate the identity of the API Server: could not find a JWS signature\n";
  t.same(outcome(await diagnosed(error + composed('kubelet-config-missing-a').replace(/.*registered.*\n/, ''))), [
    'fail',
    'fail join-token-invalid',
  ]);
  t.same(outcome(await diagnosed('error execution phase addon/coredns: something odd')), [
    'fail',
    'fail kubeadm-fails',
  ]);
});
