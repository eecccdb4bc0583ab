import fc from 'fast-check';
import t from 'tap';
import { blockersOf } from '../../src/host/probes/unit-blockers.ts';
import { readJournal } from '../../src/host/probes/unit-journal.ts';

/** One line a second, as journalctl prints them newest first. */
const printed = (lines) =>
  lines
    .map((line, index) => `[ ${index + 1}.000000] node1 ${line}`)
    .reverse()
    .join('\n');
const read = (lines, sinceMs) => readJournal(printed(lines), { sinceMs }, 0);
const STARTED = 'systemd[1]: Started kubelet.service.';
const FAILED = "systemd[1]: kubelet.service: Failed with result 'exit-code'.";
const exits = (error) => `kubelet[7]: E0102 03:04:05.6 7 run.go:72] "command failed" err=${error}`;

t.test('only the run that is asked about counts', async (t) => {
  const lines = [STARTED, exits('"old"'), FAILED, STARTED, exits('"new"'), FAILED, STARTED];
  t.match(await read(lines), { fatal: /"new"/, at: 6000 });
  t.same(await read(lines, 7000).then(({ fatal, causes }) => [fatal, causes]), [undefined, []]);
  t.equal((await read([STARTED, exits('"old"'), FAILED, STARTED, FAILED])).fatal, undefined);
});

t.test('a run that began after systemd was asked does not make an old error look new', async (t) => {
  const one = (lines) => readJournal(printed(lines), { sinceMs: 1000, oneRun: true }, 0);
  const failed = [STARTED, exits('"no config"'), FAILED];
  const stopped = ['systemd[1]: kubelet.service: Scheduled restart job.', 'systemd[1]: Stopped kubelet.service.'];
  for (const between of [[], stopped]) {
    const journal = await one([...failed, ...between, STARTED, 'kubelet[8]: I0102 03:04:09.6 8 server.go:1] up']);
    t.match(journal, { fatal: /no config/, at: 3000 });
  }
  t.match(await one([...failed, ...stopped, 'systemd[1]: Start request repeated too quickly.', FAILED]), { at: 7000 });
  t.match(await one([STARTED, 'kubelet[7]: up']), { lastLine: 'up' });
});

t.test("a program's lines count also where journald took them just before its start or after its end", async (t) => {
  const atOnce = (...lines) =>
    readJournal(
      lines
        .map((line, at) => `[ 5.00${at}000] node1 ${line}`)
        .reverse()
        .join('\n'),
      {},
      0,
    );
  t.match(await atOnce(STARTED, FAILED, exits('"late"')), { fatal: /"late"/ });
  t.match(await atOnce(exits('"early"'), STARTED, FAILED), { fatal: /"early"/ });
  t.equal((await atOnce(STARTED, FAILED, STARTED, exits('"next"'))).fatal, undefined);
  t.equal((await read([STARTED, FAILED, exits('"much later"')])).fatal, undefined);
});

t.test('a start that systemd refused leaves the reason of the one before', async (t) => {
  const refused = ['systemd[1]: Stopped kubelet.service.', 'systemd[1]: Start request repeated too quickly.', FAILED];
  t.match((await read([STARTED, exits('"why"'), FAILED, ...refused])).fatal, '"why"');
});

t.test('an error of several lines is quoted whole', async (t) => {
  const lines = [exits('<'), 'kubelet[7]: \tswap is on:', 'kubelet[7]: \t/dev/sda2', 'kubelet[7]:  >'];
  t.equal((await read(lines, 0)).fatal, '"command failed" err="swap is on: /dev/sda2"');
});

t.test('a fault has its length, and is gone once a pod has started', async (t) => {
  const stale =
    'kubelet[7]: E0102 03:04:05.6 7 a.go:1] err="cni0 already has an IP address different from 10.0.0.1/24"';
  t.match((await read([stale, stale, stale], 0)).causes, [{ cause: 'cni-bridge-stale', lastedMs: 2000, at: 3000 }]);
  const ran = 'containerd[5]: level=info msg="RunPodSandbox for web returns sandbox id \\"ab\\""';
  t.same((await read([stale, ran], 0)).causes, []);
});

t.test('keeps no secret, and no notice of the gate', async (t) => {
  const journal = await read([exits('"token=hunter2"'), 'sh[9]: kubelet-preflight, today: fail[swap]'], 0);
  t.notMatch(JSON.stringify(journal), /hunter2|swap/);
});

t.test('whatever a unit prints, the answer is small', async (t) => {
  const lines = fc.array(
    fc.oneof(fc.string({ maxLength: 2000, size: 'max' }).map(exits), fc.constantFrom(STARTED, FAILED)),
  );
  const isSmall = async (some) => JSON.stringify(await read(some)).length < 10_000;
  await t.resolves(fc.assert(fc.asyncProperty(lines, isSmall), { seed: 1, numRuns: 50 }));
});

const blockers = async (units) => {
  const shown = (unit) => (property) => ({ ActiveState: 'inactive', ...units[unit] })[property] ?? '';
  const found = await blockersOf('kubelet', 0, async (names) => names.map(shown));
  return found.map(({ unit, state, required, through }) => [unit, state, required, ...through].join(' '));
};
const needs = (unit) => ({ Requires: unit, After: unit });
const failed = { ActiveState: 'failed', Result: 'exit-code' };
const starting = { ActiveState: 'activating', Job: '2' };

for (const [title, [units, expected]] of Object.entries({
  'a failure behind a target': [
    { kubelet: needs('a.target'), 'a.target': needs('b'), b: failed },
    ['b failed true a.target'],
  ],
  'a wanted unit is not required': [{ kubelet: { Wants: 'b', After: 'b' }, b: failed }, ['b failed false']],
  'a failed unit that is only ordered': [{ kubelet: { After: 'b' }, b: failed }, []],
  'a requirement without an order': [{ kubelet: { Requires: 'b' }, b: failed }, []],
  'a wait for a unit that is only ordered': [
    { kubelet: { Job: '1', After: 'a' }, a: { Job: '3', After: 'b' }, b: starting },
    ['b starting false a'],
  ],
  'no wait without a start': [{ kubelet: needs('b'), b: starting }, []],
  'a missing device': [
    { kubelet: needs('a.mount'), 'a.mount': needs('"x\\\\x2d.device"') },
    ['x\\x2d.device absent true a.mount'],
  ],
  'a cycle': [{ kubelet: needs('a'), a: needs('kubelet') }, []],
}))
  t.test(`units: ${title}`, async (t) => t.same(await blockers(units), expected));

t.test('a line from just before the noted start belongs to the run, and one of the run before does not', async (t) => {
  const ended = ['[ 9.5] n app[5]: error: old', "[ 9.6] n systemd[1]: app.service: Failed with result 'exit-code'."];
  const journal = (lines) => readJournal([...ended, ...lines].toReversed().join('\n'), { sinceMs: 10_000 }, 0);
  t.match(await journal(['[ 9.99] n app[6]: waiting', '[ 10.01] n systemd[1]: Starting app...']), {
    lastLine: 'waiting',
  });
  t.equal((await journal([])).lastLine, undefined);
});
