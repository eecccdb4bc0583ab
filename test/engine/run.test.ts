import t from 'tap';
import { fail } from '../../src/engine/plugins/findings.ts';
import { runUntilSettled } from '../../src/engine/wait.ts';
import { treeHost } from '../../src/host/open.ts';
import { Broken, CannotLook, NotApplicable } from '../../src/model/errors.ts';
import { pass } from '../../src/model/finding.ts';
import { silentLog } from '../../src/model/log.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';
import { reportOn } from '../support/inspect.ts';
import { writeCase } from '../support/tree.ts';

const check = (id, fact, judge = () => pass('fine')) => ({ id, title: id, needs: { fact }, judge });
const throwing = (error) => () => {
  throw error;
};
const failure = (effect) => fail({ effect, summary: 'bad', message: 'It is bad.', fix: 'Mend it.' });
const outcomes = async (checks, settings) =>
  (await reportOn(checks, { base: 'linux', settings })).checks.map(({ status, summary }) => `${status}: ${summary}`);

t.test('derives skip and unknown from facts, and lets no check spoil another', async (t) => {
  const checks = [
    check('a', throwing(new NotApplicable('no such thing'))),
    check('b', throwing(new Broken('owner', 'it is broken'))),
    check('c', throwing(new CannotLook('needs root'))),
    check('d', () => 1, throwing(new TypeError('oops'))),
    check('e', () => new Promise(() => undefined)),
    check('f', () => 1),
  ];
  t.same(await outcomes(checks, { timeouts: { check: 500, run: 500 } }), [
    'skip: no such thing',
    'skip: it is broken (see owner)',
    'unknown: needs root',
    'unknown: the check itself went wrong: oops',
    'unknown: it did not finish within 0.5 s',
    'pass: fine',
  ]);
});

t.test('gathers a fact once', async (t) => {
  let count = 0;
  const fact = () => ++count;
  await outcomes([check('a', fact), check('b', fact)]);
  t.equal(count, 1);
});

t.test('selects, skips and lowers', async (t) => {
  const checks = ['a', 'b', 'c', 'd'].map((id) =>
    check(
      id,
      () => 1,
      () => failure('kubelet'),
    ),
  );
  const settings = { only: ['a', 'b', 'c'], skip: ['b'], warnOnly: ['c'] };
  t.same(await outcomes(checks, settings), ['fail: bad', 'skip: turned off by --skip or the config', 'warn: bad']);
});

t.test('waits only for what may still come right', async (t) => {
  const { root } = await writeCase({ base: 'linux' });
  const { signal } = new AbortController();
  const attemptsFor = async (effect) => {
    let attempts = 0;
    const checks = [
      check(
        'a',
        () => ++attempts,
        ({ fact }) => (fact < 2 ? failure(effect) : pass('fine')),
      ),
    ];
    const run = { checks, settings: DEFAULT_SETTINGS, openHost: () => treeHost(root, signal), signal, log: silentLog };
    return [(await runUntilSettled(run, { waitMs: 60_000 })).verdict, attempts];
  };
  t.same(await attemptsFor('cluster'), ['pass', 2]);
  t.same(await attemptsFor('kubelet'), ['fail', 1]);
});

t.test('starts the programs together, unless only some checks are wanted', async (t) => {
  async function started(settings) {
    const programs = [];
    // systemd's environment decides which programs are meant. No other ends, so none can have waited for another.
    const probes = {
      program: ({ program, args }) =>
        args[0] === 'show-environment' ? { stdout: '' } : new Promise(() => programs.push(program)),
    };
    const assume = { kubelet: null, containerd: null };
    await reportOn([check('a', () => 1)], { base: 'kubeadm-containerd-1.7', assume, probes, settings });
    return [...new Set(programs)].sort();
  }
  const timeouts = { check: 200, run: 200 };
  t.same(await started({ timeouts }), ['/usr/bin/containerd', '/usr/bin/kubelet', 'systemctl']);
  t.notOk((await started({ timeouts, only: ['a'] })).includes('/usr/bin/containerd'));
});

t.test('asks programs in the words under which stored snapshots hold their answers', async (t) => {
  const asked = new Set();
  const probes = { program: (input) => asked.add(JSON.stringify(input)) && { stdout: '' } };
  await reportOn([], { base: 'kubeadm-containerd-1.7', assume: { kubelet: null }, probes });
  t.same([...asked].sort(), [
    '{"program":"/usr/bin/kubelet","args":["--version"],"env":{"GOGC":"off","GOMAXPROCS":"1"}}',
    '{"program":"systemctl","args":["show","--property=LoadState,ActiveState,SubState,Result,MainPID,ExecMainStatus,NRestarts,ExecMainStartTimestampMonotonic,NeedDaemonReload","--","kubelet.service","containerd.service","crio.service","docker.service","cri-docker.service"]}',
    '{"program":"systemctl","args":["show-environment"]}',
  ]);
});
