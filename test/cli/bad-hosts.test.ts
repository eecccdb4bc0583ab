// Hosts that are already in trouble. Each run is capped in time and memory, and must still report.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import t from 'tap';
import { agent, BINARY } from '../support/agent.ts';
import { scratchFolder, writeCase } from '../support/tree.ts';

t.jobs = availableParallelism();

const base = 'kubeadm-containerd-1.7';
const CONFIG = '/var/lib/kubelet/config.yaml';
const TOML = '/etc/containerd/config.toml';
const capped = { timeout: 60_000, env: { NODE_OPTIONS: '--max-old-space-size=300' } };

async function assertReported(t, args, path) {
  const { stdout, stderr, exitCode } = await agent(['--format', 'json', ...args], capped);
  t.same({ stderr, reported: exitCode === 0 || exitCode === 1 }, { stderr: '', reported: true });
  t.notMatch(stdout, 'the check itself went wrong');
  const findings = JSON.parse(stdout).checks.flatMap((check) => check.findings);
  t.ok(
    findings.some((one) => !['pass', 'skip'].includes(one.status) && JSON.stringify(one).includes(path)),
    `names ${path}`,
  );
}

const obstacles = {
  'a pipe': (file) => execa('mkfifo', [file]),
  'a folder': (file) => mkdirSync(file),
  'a loop of links': (file) => symlinkSync(file.split('/').at(-1), file),
  '2 GB': (file) => {
    writeFileSync(file, '');
    truncateSync(file, 2 ** 31);
  },
};
for (const path of [
  CONFIG,
  TOML,
  '/etc/kubernetes/kubelet.conf',
  '/usr/bin/kubelet',
  '/usr/lib/systemd/system/kubelet.service',
]) {
  for (const [name, place] of Object.entries(obstacles)) {
    t.test(`${name} at ${path}`, async (t) => {
      const { root, args } = await writeCase({ base });
      rmSync(root + path);
      await place(root + path);
      await assertReported(t, args, path);
    });
  }
}

const bomb = [...'abcdefghi']
  .map((name, at, names) => `${name}: &${name} [${Array(9).fill(at ? `*${names[at - 1]}` : 'x')}]\n`)
  .join('');
const contents = {
  'an alias bomb': [CONFIG, bomb],
  'an alias bomb in a kubeconfig': ['/etc/kubernetes/kubelet.conf', bomb],
  'an alias that holds itself': [CONFIG, 'featureGates: &a { x: *a }\n'],
  'deep brackets': [CONFIG, `a: ${'['.repeat(100_000)}`],
  'deep dashes': [CONFIG, `a:\n${'- '.repeat(100_000)}x\n`],
  'deep indentation': [CONFIG, Array.from({ length: 900 }, (_, depth) => `${' '.repeat(depth)}a:\n`).join('')],
  'deep TOML arrays': [TOML, `a = ${'['.repeat(100_000)}`],
  'deep TOML keys': [TOML, `[${'a.'.repeat(100_000)}a]\n`],
  'deep JSON': ['/etc/cni/net.d/10-bridge.conflist', '['.repeat(100_000)],
};
for (const [name, [path, append]] of Object.entries(contents)) {
  t.test(name, async (t) => assertReported(t, (await writeCase({ base, files: { [path]: { append } } })).args, path));
}

t.test('imports that loop are read once, as containerd reads them', async (t) => {
  const files = {
    [TOML]: { replace: [['version = 2\n', 'version = 2\nimports = ["other.toml"]\n']] },
    '/etc/containerd/other.toml': 'version = 2\nimports = ["config.toml", "other.toml"]\n',
  };
  t.match(await agent((await writeCase({ base, files })).args, capped), {
    exitCode: 0,
    stdout: /pass\[cgroup-driver\]/,
  });
});

t.test("terminal escapes from a host's files are shown as text", async (t) => {
  const files = {
    '/etc/default/kubelet': 'KUBELET_EXTRA_ARGS=\x1b]0;owned\x07\u009b2J\n',
    '/proc/sys/kernel/hostname': 'a\x1b[2Jb\n',
  };
  const { args } = await writeCase({ base, files });
  for (const command of [['check'], ['check', '--format', 'json'], ['facts']]) {
    const { stdout } = await agent([...command, ...args]);
    t.match(stdout, 'owned');
    t.notMatch(stdout.replaceAll('\n', ''), /\p{Cc}/u, command.join(' '));
  }
});

t.test('output that cannot be written', async (t) => {
  const { args } = await writeCase({ base });
  const redirected = (how) =>
    execa('sh', ['-c', `"$0" "$@" ${how}`, BINARY, ...args], { reject: false, env: {}, extendEnv: false });
  t.match(await redirected('> /dev/full'), {
    exitCode: 2,
    stderr: /^kubelet-preflight: cannot write to standard output: ENOSPC[^\n]*$/,
  });
  t.match(await redirected('>&-'), { exitCode: 0, stderr: /^$/ });
  t.match(await redirected('| true'), { stderr: /^$/ });
  t.match(await agent([...args, '--output', '/nonexistent/report']), {
    exitCode: 2,
    stderr: /cannot write \/nonexistent\/report/,
  });
});

t.test('SIGTERM half way gives a whole report, and leaves no child', async (t) => {
  const [plugins, output] = [scratchFolder(), scratchFolder()];
  const pidFile = `${scratchFolder()}/pid`;
  writeFileSync(
    `${plugins}/slow`,
    `#!/bin/sh\necho $$ > ${pidFile}.new\nmv ${pidFile}.new ${pidFile}\nexec sleep 600\n`,
    { mode: 0o755 },
  );
  const child = agent([
    ...(await writeCase({ base })).args,
    '--checks-dir',
    plugins,
    '--format',
    'json',
    '--output',
    `${output}/report`,
  ]);
  while (!existsSync(pidFile)) await sleep(20);
  child.kill('SIGTERM');
  t.match(await child, { exitCode: 2, stderr: /^$/ });
  t.match(JSON.parse(readFileSync(`${output}/report`, 'utf8')).checks.at(-1), { id: 'slow', status: 'unknown' });
  t.same(readdirSync(output), ['report']);
  const stat = `/proc/${readFileSync(pidFile, 'utf8').trim()}/stat`;
  t.notMatch(existsSync(stat) ? readFileSync(stat, 'utf8') : '', /\(sleep\) [RS]/);
});

t.test('runs at once leave one whole report, and change nothing in the tree', async (t) => {
  const [{ root, args }, output] = [await writeCase({ base }), scratchFolder()];
  const listing = async () => (await execa('find', [root, '-printf', '%p %s %m %T@\n'])).stdout;
  const before = await listing();
  const runs = await Promise.all(
    [1, 2, 3].map(() => agent([...args, '--format', 'json', '--output', `${output}/report`])),
  );
  t.same(
    runs.map(({ exitCode }) => exitCode),
    [0, 0, 0],
  );
  t.equal(JSON.parse(readFileSync(`${output}/report`, 'utf8')).verdict, 'pass');
  t.same(readdirSync(output), ['report']);
  t.equal(await listing(), before);
});
