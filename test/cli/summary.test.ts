import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { fail, warn } from '../../src/engine/plugins/findings.ts';
import { pass, unknown } from '../../src/model/finding.ts';
import { agent } from '../support/agent.ts';
import { AWKWARD_TEXT, everyStatus, RUNC_OFF_PATH, reportOf } from '../support/reports.ts';
import { scratchFolder, writeCase } from '../support/tree.ts';

const healthy = (host) => reportOf(host, { binaries: pass('all there') });
const broken = (host) => reportOf(host, { 'containerd-opt-path': [RUNC_OFF_PATH, RUNC_OFF_PATH] });

function summary(reports, ...args) {
  const cwd = scratchFolder();
  for (const [name, report] of Object.entries(reports)) {
    writeFileSync(join(cwd, `${name}.json`), report.formatVersion ? JSON.stringify(report) : report);
  }
  return agent(['summary', '.', ...args], { cwd });
}
const asJson = async (reports) => JSON.parse((await summary(reports, '--format', 'json')).stdout);

t.test('hosts are grouped by cause, worst and widest first, with those that enforce would hold', async (t) => {
  const dns = fail({ summary: 'no name server', message: 'm', fix: 'Add one.', effect: 'cluster' });
  const { stdout, exitCode } = await summary({
    a: reportOf({ name: 'a' }, { swap: unknown('needs root'), 'api-dns': dns }),
    b: broken({ name: 'b' }),
    c: broken({ name: 'c', podsRunning: true }),
    d: healthy({ name: 'd' }),
  });
  t.equal(exitCode, 1);
  t.equal(
    stdout,
    `fail[containerd-opt-path] 2 hosts: runc is not on containerd's PATH
  hosts:     b, c
  at:        (on b) /etc/containerd/config.toml:3: runtime_type = "io.containerd.runc.v2"
  fix:       (on b) Point the opt plugin at /opendata.

fail[api-dns] 1 host: no name server
  hosts:     a
  fix:       Add one.

unknown[swap] 1 host: needs root
  hosts:     a

FAIL 4 hosts: 3 fail, 1 pass
  pass:      d
In enforce mode the gate would hold 2 hosts:
  for containerd-opt-path: b
  for containerd-opt-path, at the next boot: c`,
  );
});

t.test('one cause is one entry, whatever its words, and reports without an id join it', async (t) => {
  const host = (name, summary, cause) =>
    reportOf({ name }, { swap: { ...fail({ summary, message: 'm', fix: 'f', effect: 'kubelet' }), cause } });
  const { causes } = await asJson({
    a: host('a', 'swap is on'),
    b: host('b', 'swap is on', 'swap-on'),
    c: host('c', 'zram is on', 'swap-on'),
    d: host('d', 'something else'),
  });
  t.match(causes, [{ cause: 'swap-on', summary: 'swap is on; zram is on', hosts: ['a', 'b', 'c'] }, { hosts: ['d'] }]);
});

t.test('a report that did not look ahead is judged for the next boot too', async (t) => {
  const stored = { ...broken({ name: 'a', podsRunning: true }), gate: { wouldHold: false, holdingChecks: [] } };
  t.match((await asJson({ a: stored })).wouldHold, [{ host: 'a', holdsAt: 'next-boot' }]);
});

t.test('duplicate names, machine ids and product UUIDs are found, in any case', async (t) => {
  const { duplicates, verdict } = await asJson({
    a: healthy({ name: 'node1', machineId: 'aa', productUuid: 'AB-12' }),
    b: healthy({ name: 'NODE1', machineId: 'bb', productUuid: 'cd-34' }),
    c: healthy({ name: 'node3', machineId: 'bb', productUuid: 'ab-12' }),
  });
  t.equal(verdict, 'fail');
  t.same(
    duplicates.map(({ field, status, value, hosts }) => [field, status, value, hosts]),
    [
      ['name', 'fail', 'node1', ['node1 (a.json)', 'NODE1 (b.json)']],
      ['machineId', 'warn', 'bb', ['NODE1 (b.json)', 'node3']],
      ['productUuid', 'warn', 'ab-12', ['node1 (a.json)', 'node3']],
    ],
  );
});

t.test('a verdict that only a duplicate explains says so', async (t) => {
  const clone = healthy({ name: 'node1' });
  t.match((await summary({ a: clone, b: clone })).stdout, 'FAIL 2 hosts: 2 pass, 1 duplicate\n');
});

t.test('what was not seen is no duplicate, and neither is a file named twice', async (t) => {
  const unseen = healthy({ name: 'unknown', machineId: 'uninitialized' });
  const { stdout, exitCode } = await summary({ a: unseen, b: unseen, c: healthy({ name: 'c' }) }, './c.json');
  t.equal(exitCode, 0);
  t.match(stdout, /^PASS 3 hosts: 3 pass\n.*\nIn enforce mode the gate would hold none/);
});

t.test('a warning gives exit status 1 only under --strict', async (t) => {
  const reports = { a: reportOf({ name: 'a' }, { disk: warn({ summary: 's', message: 'm', fix: 'f' }) }) };
  t.equal((await summary(reports)).exitCode, 0);
  t.equal((await summary(reports, '--strict')).exitCode, 1);
});

t.test('added fields, absent optional ones, a BOM and CRLF change nothing', async (t) => {
  const expected = await asJson({ a: broken({ name: 'a' }) });
  const marked = JSON.parse(JSON.stringify(broken({ name: 'a' })), (_, value) =>
    value?.constructor === Object ? { ...value, addedLater: [1] } : value,
  );
  delete marked.gate;
  for (const finding of marked.checks[0].findings) delete finding.summary;
  t.same(await asJson({ a: `\ufeff${JSON.stringify(marked, null, 2).replaceAll('\n', '\r\n')}` }), expected);
});

t.test('a damaged report is refused by name, and the others are still summarised', async (t) => {
  const good = healthy({ name: 'good' });
  for (const [content, reason] of [
    ['', 'it is empty'],
    [JSON.stringify(good).slice(0, 60), 'its JSON is cut short or damaged'],
    ['pass[binaries]: hunter2', 'it is not JSON; write reports with --format json'],
    [Buffer.from(JSON.stringify(good), 'utf16le'), 'save it as UTF-8'],
    ['null', 'it must be an object'],
    ['{}', 'formatVersion is missing'],
    [`${'['.repeat(100_000)}${']'.repeat(100_000)}`, 'not a usable report'],
    [' '.repeat(17 * 1024 * 1024), 'it is larger than the limit of 16 MiB'],
    [{ ...good, formatVersion: 2 }, 'formatVersion must be 1; a newer release may have written it'],
    [
      { ...good, checks: [{ ...good.checks[0], status: 'hunter2' }] },
      'checks.0.status must be fail, warn, unknown, pass or skip',
    ],
  ]) {
    const { stdout, stderr, exitCode } = await summary({ bad: content, good });
    t.equal(exitCode, 2);
    t.match(stderr, /^kubelet-preflight: bad.json: /);
    t.match(stderr, reason);
    t.match(stdout, 'UNKNOWN 2 hosts: 1 pass, 1 not checked');
    t.notMatch(stdout + stderr, 'hunter2');
  }
  t.match(await agent(['summary', '/nonexistent.json']), {
    exitCode: 2,
    stdout: /^$/,
    stderr: /nonexistent.json: it /,
  });
  t.match(await summary({}), { exitCode: 2, stderr: /holds no \*.json file/ });
});

t.test('host text cannot steer the terminal or forge a line', async (t) => {
  const { stdout } = await summary({ a: everyStatus(AWKWARD_TEXT), b: everyStatus(AWKWARD_TEXT) });
  t.notMatch(stdout, /[^\n\P{Cc}]|^Bail out/mu);
  t.match(stdout, '\\x1b[31m');
});

t.test('it reads what check writes', async (t) => {
  const { args } = await writeCase('core/kubelet-is-a-saved-error-page');
  const { stdout } = await agent([...args, '--format', 'json']);
  t.match(await asJson({ a: stdout }), {
    causes: [{ check: 'binaries', status: 'fail' }],
    wouldHold: [{ checks: ['binaries'] }],
  });
});

t.test('hosts that gave no report are listed, and a long list folds', async (t) => {
  const many = Array.from({ length: 30 }, (_, at) => `--unchecked=n${at}=unreachable: a=b\nhttp://u:PLANTED@proxy`);
  const { stdout, exitCode } = await summary({ a: healthy({ name: 'a' }) }, ...many);
  t.equal(exitCode, 2);
  t.match(
    stdout,
    /^not checked n0: unreachable: a=b http.*^not checked either: n20, .*31 hosts: 1 pass, 30 not checked/ms,
  );
  t.notMatch(stdout, 'PLANTED');
});

t.test('a summary of what-ifs speaks of the upgrade', async (t) => {
  const upgrade = [{ program: 'kubelet', from: '1.34.3', to: '1.35.0' }];
  const flags = pass('kubeadm upgrade drops a flag', { fix: 'Run it first.', atUpgrade: 'set-aside' });
  const { stdout } = await summary({
    a: { ...reportOf({ name: 'a' }, { flags }), upgrade },
    b: {
      ...reportOf({ name: 'b' }, { flags, 'containerd-opt-path': { ...RUNC_OFF_PATH, atUpgrade: 'new' } }),
      upgrade,
    },
    c: broken({ name: 'c' }),
  });
  t.match(stdout, /PATH \(new with the upgrade\)\n +hosts: +b\n.*PATH\n +hosts: +c\n/s);
  t.match(stdout, /set aside on 2 hosts: kubeadm upgrade drops a flag.*3 hosts, after the upgrade: 2 fail, 1 pass/s);
  t.match(stdout, /Upgrade of kubelet from 1.34.3 to 1.35.0: a, b\nNo upgrade.*: c$/);
});
