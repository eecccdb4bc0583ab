// With a stand-in for ssh, which runs the command on this machine. test/lab/fleet has the real one.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { agent } from '../support/agent.ts';
import { elfProgram, scratchFolder, writeCase } from '../support/tree.ts';

const STAND_IN = `#!/bin/sh
echo "$@" >> "$TMPDIR/calls"
while [ "$1" != -- ]; do shift; done
case $2 in
  down) echo 'ssh: connect to host down port 22: Connection refused' >&2; exit 255 ;;
  silent) sleep 30 & exec sleep 30 ;;
  menu) echo 'Please log in as the user core.'; exit 0 ;;
  garbled) printf '@kubelet-preflight report\\n{"a":\\n@kubelet-preflight exit 0\\n'; exit ;;
  endless) exec yes "$(printf %01000d 0)" ;;
  busy*) mkdir "$TMPDIR/busy" || echo overlap >> "$TMPDIR/calls"; sleep 0.2; rmdir "$TMPDIR/busy"; exit 255 ;;
esac
printf 'Welcome, says a login script'
/bin/sh -c "$3"
echo 'Goodbye'
`;

const home = scratchFolder();
const cache = join(home, `.kubelet-preflight-${process.getuid()}`);
mkdirSync(join(home, 'bin'));
writeFileSync(join(home, 'bin/ssh'), STAND_IN, { mode: 0o755 });
writeFileSync(join(home, 'bin/sudo'), '#!/bin/sh\necho "sudo: a password is required" >&2; exit 1', { mode: 0o755 });

async function ssh(...args) {
  writeFileSync(join(home, 'calls'), '');
  const result = await agent(['ssh', ...args], {
    cwd: home,
    env: { PATH: `${home}/bin:${process.env.PATH}`, TMPDIR: home },
  });
  return { ...result, calls: readFileSync(join(home, 'calls'), 'utf8') };
}

const { args: brokenNode } = await writeCase(
  'core/kubelet-is-a-saved-error-page',
  join(scratchFolder(), "it's a $(tree) \\n é"),
);
const checkOptions = ['--', ...brokenNode, '--only', 'binaries'];

t.test('one host gives the report that check gives, after one upload that is then reused', async (t) => {
  const first = await ssh('node', ...checkOptions);
  t.equal(first.exitCode, 1);
  t.equal(first.stdout, (await agent(checkOptions.slice(1))).stdout);
  t.match(first.stderr, /node: uploading the agent, 0% of [\d.]+ MiB\n.*25%.*100%/s);
  t.notMatch(first.calls, /BatchMode|StrictHostKeyChecking|KnownHosts/);

  const second = await ssh('node', ...checkOptions, '--format', 'tap', '--output', 'out.tap');
  t.notMatch(second.stderr, 'uploading');
  t.match(readFileSync(join(home, 'out.tap'), 'utf8'), /^not ok 1 - binaries/m);
});

t.test('a kept copy that has changed is replaced, not run', async (t) => {
  const [name] = readdirSync(cache);
  appendFileSync(join(cache, name), 'changed');
  t.match(await ssh('node', ...checkOptions), { exitCode: 1, stderr: /uploading/ });
  t.same(readdirSync(cache), [name]);
});

t.test('each host that cannot be checked is a row with its reason, and the rest go on', async (t) => {
  const hosts = ['down', 'menu', 'garbled', 'endless', 'node', 'node'];
  const { stdout, exitCode, calls } = await ssh(...hosts, '--format', 'json', '--reports', 'kept', ...checkOptions);
  t.equal(exitCode, 2);
  const summary = JSON.parse(stdout);
  t.same(summary.unchecked, [
    { host: 'down', reason: 'ssh: connect to host down port 22: Connection refused' },
    { host: 'menu', reason: 'ssh ended with status 0 before the agent had run: Please log in as the user core.' },
    { host: 'garbled', reason: 'its answer is not a report: its JSON is cut short or damaged' },
    { host: 'endless', reason: 'it sent more than 16 MiB' },
  ]);
  t.same(summary.wouldHold, [{ host: 'node', checks: ['binaries'], holdsAt: 'next-start' }]);
  t.same(readdirSync(join(home, 'kept')), ['node.json']);
  t.match(calls, 'BatchMode=yes');
});

t.test('a silent host is given up on, even if a child of ssh lives on', async (t) => {
  t.match(await ssh('silent', '--timeout', '300ms'), {
    exitCode: 2,
    stdout: /silent: logging in did not finish within 0.3 s/,
  });
});

t.test("the agent's own refusal on the host is that host's reason", async (t) => {
  t.match(await ssh('node', '--', '--only', 'binarys'), {
    exitCode: 2,
    stdout: /node: the agent ended with status 2: .*"binaries"/,
  });
});

t.test('--parallel bounds the hosts at a time', async (t) => {
  const { calls } = await ssh('busy1', 'busy2', 'busy3', '--parallel', '1');
  t.same(calls.match(/busy\d|overlap/g), ['busy1', 'busy2', 'busy3']);
});

t.test('a list of hosts is read however it was saved', async (t) => {
  const { calls } = await ssh('\uFEFFbusy1\r', 'busy2,busy3', '\r', 'busy4\nbusy1', '--parallel', '1');
  t.same(calls.match(/(?<=-- )[^ ]*/g), ['busy1', 'busy2', 'busy3', 'busy4']);
});

t.test('bad usage is refused before any login', async (t) => {
  writeFileSync(join(home, 'one'), elfProgram('aarch64'));
  writeFileSync(join(home, 'two'), elfProgram('aarch64'));
  for (const [args, reason] of [
    [['--', '--only', 'swap'], 'name at least one host'],
    [['node', '--', '--onyl', 'swap'], "unknown option '--onyl'"],
    [['node', '--', 'check'], 'too many arguments'],
    [['a', 'b', '--format', 'junit'], 'is for one host'],
    [['a', '--parallel', '0'], 'from 1 to 200'],
    [['a', '--binary', 'one', '--binary', 'two'], 'two is a second build for aarch64'],
  ]) {
    t.match(await ssh(...args), { exitCode: 2, stderr: reason, calls: /^$/ }, reason);
  }
  t.match(await agent(['ssh', 'node'], { env: { PATH: scratchFolder() } }), {
    exitCode: 2,
    stderr: /install the OpenSSH client/,
  });
});
