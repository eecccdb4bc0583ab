import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { printable } from '../../../src/model/text.ts';
import { junitReport } from '../../../src/report/junit.ts';
import { prometheusReport } from '../../../src/report/prometheus.ts';
import { tapReport } from '../../../src/report/tap.ts';
import { AWKWARD_TEXT, everyStatus } from '../../support/reports.ts';
import { scratchFolder, writeCase } from '../../support/tree.ts';
import { builtAgent } from '../harness/index.ts';
import { unpackedPackage } from './unpacked.ts';

const awkward = everyStatus(AWKWARD_TEXT);
const { args } = await writeCase('core/kubelet-is-a-saved-error-page');
const fromAgent = async (format) =>
  (
    await execa(builtAgent(), [...args, '--format', format], {
      reject: false,
      extendEnv: false,
      stripFinalNewline: false,
    })
  ).stdout;

const READ_JUNIT = `
import json, sys, junitparser
[suite] = junitparser.JUnitXml.fromstring(sys.stdin.buffer.read())
print(json.dumps({case.name: [[type(one).__name__, one.message] for one in case.result] for case in suite}))`;

t.test('xmllint and junitparser read the JUnit report', async (t) => {
  const read = async (input) => {
    await execa({ input })`xmllint --noout -`;
    return JSON.parse((await execa({ input })`/usr/bin/python3 -c ${READ_JUNIT}`).stdout);
  };
  const text = printable(AWKWARD_TEXT).replace('\uffff', '\ufffd');
  t.same(await read(junitReport(awkward)), {
    failing: [['Failure', text]],
    warning: [],
    unseen: [['Skipped', `unknown: ${text}`]],
    passing: [],
    skipped: [['Skipped', text]],
  });
  t.match(await read(await fromAgent('junit')), { binaries: [['Failure', /kubelet/]] });
});

t.test('promtool accepts the metrics, and finds nothing to lint', async (t) => {
  const promtool = join(await unpackedPackage('prometheus'), 'usr/bin/promtool');
  const check = (input) => execa({ input, reject: false, all: true })`${promtool} check metrics`;
  const real = await fromAgent('prometheus');
  t.match(real, 'kubelet_preflight_check_status{check="binaries",status="fail"} 1');
  for (const input of [prometheusReport(awkward), real]) t.match(await check(input), { exitCode: 0, all: /^$/ });
  t.equal((await check(real.replace('"binaries"', '"bin"aries"'))).exitCode, 1, 'it does refuse a stray quote');
});

t.test("Perl's prove reads the TAP report", async (t) => {
  const prove = async (tap) => {
    const file = join(scratchFolder(), 'report.tap');
    writeFileSync(file, tap);
    return (await execa({ reject: false, all: true })`prove --exec cat ${file}`).all;
  };
  const [made, real] = [await prove(tapReport(awkward)), await prove(await fromAgent('tap'))];
  t.match(made, /Tests: 5 Failed: 1\)\n +Failed test: +1\n/);
  t.match(real, /Failed: 1\)/);
  t.notMatch(made + real, /Parse errors|Bail/);
});
