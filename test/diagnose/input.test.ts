import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import t from 'tap';
import { INPUT_LIMITS, LogInput } from '../../src/diagnose/input.ts';
import { reportOf } from '../../src/diagnose/report.ts';
import { archive, composed, diagnosed, failed, failedIds } from '../support/logs.ts';
import { record } from '../support/okd.ts';
import { scratchFolder } from '../support/tree.ts';

const SWAP = composed('swap-on-a');
const eachLine = (change) => SWAP.replace(/^(.{15}) (\S+) (\w+)\[(\d+)\]: (.*)$/gm, (_, ...parts) => change(...parts));
const asJson = (encode) =>
  eachLine((_time, _HOSTNAME, SYSLOG_IDENTIFIER, _PID, message) =>
    JSON.stringify({
      __REALTIME_TIMESTAMP: '1767605400000000',
      _HOSTNAME,
      SYSLOG_IDENTIFIER,
      _PID,
      _CMDLINE: 'kubelet[1]: unknown flag: --x',
      MESSAGE: encode(message),
    }),
  );
const coloured = (text) => text.replace('swap on', '\x1b[0;1;31mswap\x1b[0m on');

const forms = {
  CRLF: SWAP.replaceAll('\n', '\r\n'),
  'a byte order mark': `\uFEFF${SWAP}`,
  'no last line break': SWAP.trimEnd(),
  'no-break spaces': SWAP.replaceAll(' ', '\u00a0'),
  cat: eachLine((_time, _host, _program, _pid, message) => message),
  JSON: asJson((message) => message),
  'JSON with bytes for a message': asJson((message) => [...Buffer.from(coloured(message))]),
  colours: coloured(coloured(SWAP)),
  gzip: gzipSync(SWAP),
};
for (const [name, content] of Object.entries(forms)) {
  t.test(`reads a log with ${name}`, async (t) => {
    const findings = [{ count: 2, evidence: [{ line: 8, text: /Running with swap on is not supported/ }] }];
    t.match(failed(await diagnosed(content)), { length: 1, 0: { id: 'swap', findings } });
  });
}

t.test('carriage returns alone part messages, and a single one does not', async (t) => {
  t.match(failed(await diagnosed(SWAP.replaceAll('\n', '\r'))), [{ id: 'swap', findings: [{ count: 2 }] }]);
  t.same(failedIds(await diagnosed((SWAP + composed('healthy-kubelet-first-start')).replaceAll('\n', '\r'))), []);
  t.same(failedIds(await diagnosed('sh[7]: /usr/bin/kubelet: /bin/sh\r: bad interpreter\r\n')), ['binaries']);
});

t.test('the report does not depend on where the stream is cut', async (t) => {
  const whole = JSON.stringify(await diagnosed(SWAP));
  const property = fc.asyncProperty(fc.array(fc.nat(SWAP.length), { maxLength: 30 }), async (cuts) => {
    const edges = [0, ...cuts.sort((a, b) => a - b)];
    return JSON.stringify(await diagnosed(edges.map((edge, at) => SWAP.slice(edge, edges[at + 1])))) === whole;
  });
  await t.resolves(fc.assert(property, { seed: 5, numRuns: 50 }));
});

t.test('an endless line costs only its start', async (t) => {
  const report = await diagnosed([...Array(100).fill('x'.repeat(65_536)), `\n${SWAP}`]);
  t.match(failed(report), [{ findings: [{ evidence: [{ line: 9 }] }] }]);
});

const BUNDLE = {
  'log-bundle-1/bootstrap/journals/bootkube.log': composed('incident-bootstrap-waiting-for-masters'),
  'log-bundle-1/bootstrap/containers/etcd-1.log': SWAP,
  'log-bundle-1/rendered-assets/openshift/notes.txt': SWAP,
  'log-bundle-1/bootstrap/services/release-image.json': record('start', 'pull fail: unauthorized', 'pull ok', 'ok'),
  'log-bundle-1/control-plane/192.0.2.11/journals/journal.log.gz': gzipSync(composed('api-int-no-such-host-a')),
  'log-bundle-1/control-plane/192.0.2.12/journals/kubelet.log': composed('healthy-kubelet-first-start'),
};

async function ofFolder(files, prepare = () => undefined) {
  const [root, input] = [scratchFolder(), new LogInput()];
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  prepare(root);
  await input.readPath(root);
  return reportOf(input, 'log', new Date(0));
}

t.test('a bundle gives one report, packed or not, and keeps its hosts apart', async (t) => {
  const packed = await diagnosed(gzipSync(await archive(BUNDLE)));
  t.match(failed(packed), { length: 1, 0: { id: 'api-dns', findings: [{ message: /of 192.0.2.11/ }] } });
  t.match(packed.checks.find(({ id }) => id === 'log').summary, /waiting for masters/);
  t.same(await diagnosed(await archive(BUNDLE)), packed);
  t.same(await ofFolder(BUNDLE), packed);
});

t.test("a service record tells what the current boot's journals do not", async (t) => {
  const report = await ofFolder({
    'bootstrap/journals/kubelet.log': composed('incident-hyperkube-missing'),
    'bootstrap/services/release-image-pivot.json': record(
      'start',
      'rebase fail: error: Invalid refspec ostree-x',
      'fail',
    ),
  });
  t.match(failed(report), {
    length: 1,
    0: { id: 'boot-image', findings: [{ evidence: [{ path: /pivot.json/, line: 13 }] }] },
  });
});

t.test("across a host's files, time decides what is over", async (t) => {
  const healthy = composed('healthy-kubelet-first-start');
  t.same(failedIds(await ofFolder({ 'a.log': healthy.replaceAll('Dec 19', 'Jan 02'), 'b.log': SWAP })), []);
  t.same(failedIds(await ofFolder({ 'a.log': SWAP, 'b.log': healthy })), ['swap']);
});

t.test('links in a folder are not followed', async (t) => {
  const outside = join(scratchFolder(), 'swap.log');
  writeFileSync(outside, SWAP);
  t.equal((await ofFolder({}, (root) => symlinkSync(outside, join(root, 'kubelet.log')))).verdict, 'unknown');
});

t.test('what precedes the cut in a damaged bundle still counts, and the cut is reported', async (t) => {
  const files = { 'a.log.gz': gzipSync(SWAP).subarray(0, 40), 'b.log': SWAP, 'c.log': 'filler\n'.repeat(9000) };
  const report = await diagnosed((await archive(files)).subarray(0, 20_000));
  t.same(failedIds(report), ['swap']);
  t.match(
    report.checks.find(({ id }) => id === 'log'),
    { status: 'unknown', summary: /a.log.gz could not be read.*c.log/ },
  );
});

t.test('as many hosts as the limit are read, and one more is refused', async (t) => {
  const bundle = await archive({ 'control-plane/a/kubelet.log': SWAP, 'control-plane/b/kubelet.log': SWAP });
  t.equal((await diagnosed(bundle, { ...INPUT_LIMITS, hosts: 2 })).verdict, 'fail');
  await t.rejects(diagnosed(bundle, { ...INPUT_LIMITS, hosts: 1 }), /more than 1 hosts/);
});

t.test('refuses what is past a limit, and formats that it does not read', async (t) => {
  const limits = { ...INPUT_LIMITS, unpackedBytes: 100_000, files: 2, nesting: 2 };
  await t.rejects(diagnosed(gzipSync(Buffer.alloc(10_000_000)), limits), /unpacks to more than/);
  await t.rejects(diagnosed(await archive({ a: '', b: '', c: '' }), limits), /more than 2 files/);
  await t.rejects(diagnosed(gzipSync(gzipSync(gzipSync(SWAP))), limits), /more than 2 levels/);
  await t.rejects(diagnosed('LPKSHHRH\0\0'), /journalctl --file/);
});
