import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { shellQuote } from '../../src/model/text.ts';
import { agent, BINARY } from '../support/agent.ts';
import { scratchFolder, writeCase } from '../support/tree.ts';

const healthy = await writeCase('hosts/kubeadm-containerd-1.7');
const broken = await writeCase('core/incident-kubelet-systemd-docker-cgroupfs');
const warned = await writeCase('kubelet/ip-forward-off');

function configWith(text) {
  const path = `${scratchFolder()}/config.yaml`;
  writeFileSync(path, text, { mode: 0o644 });
  return path;
}

t.test('text puts the failure first, with its place and fix', async (t) => {
  const { exitCode, stdout, stderr } = await agent(broken.args);
  t.same({ exitCode, stderr }, { exitCode: 1, stderr: '' });
  t.match(stdout, /^fail\[cgroup-driver\]: /);
  t.match(stdout, /^ {2}at: +\/etc\/kubernetes\/kubelet-config.yaml:14: cgroupDriver: systemd$/m);
  t.match(stdout, /^ {2}fix: /m);
  t.match(stdout, /^pass\[binaries\]: /m);
  t.notMatch(stdout, '\x1b');
  t.notMatch(stdout, broken.root);
});

t.test('JSON has the documented shape', async (t) => {
  const report = JSON.parse(
    (await agent(['check', '--format', 'json', '--only', 'cgroup-driver', ...broken.args])).stdout,
  );
  t.match(report, {
    formatVersion: 1,
    verdict: 'fail',
    time: /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/,
    host: { name: 'node1', layout: 'kubespray', stage: 'joined' },
    checks: [
      {
        id: 'cgroup-driver',
        status: 'fail',
        summary: String,
        findings: [{ effect: 'kubelet', message: String, fix: String }],
      },
    ],
    gate: { wouldHold: true },
  });
  t.equal(report.checks.length, 1);
});

t.test('colour needs a terminal, and NO_COLOR turns it off', async (t) => {
  const line = [BINARY, ...broken.args].map(shellQuote).join(' ');
  const onTerminal = async (env) =>
    (
      await execa('script', ['-qec', line, '/dev/null'], {
        env: { PATH: process.env.PATH, TERM: 'xterm', ...env },
        extendEnv: false,
        reject: false,
        stdin: 'ignore',
      })
    ).stdout;
  t.match(await onTerminal({}), '\x1b[1;31mfail[');
  t.notMatch(await onTerminal({ NO_COLOR: '1' }), '\x1b');
});

t.test('exit statuses', async (t) => {
  const statusOf = async (...args) => (await agent(args.flat())).exitCode;
  t.equal(await statusOf(healthy.args), 0);
  t.equal(await statusOf(warned.args), 0);
  t.equal(await statusOf(warned.args, '--strict'), 1);
  t.equal(await statusOf(broken.args, '--skip', 'swap,cgroup-driver'), 0);
  t.equal(await statusOf(broken.args, '--config', configWith('warn_only: [cgroup-driver]\n')), 0);
  t.equal(
    await statusOf(broken.args, '--config', configWith('skip: [cgroup-driver]\n'), '--only', 'cgroup-driver'),
    1,
    'flags win',
  );
});

t.test('a host without a kubelet is a stage', async (t) => {
  const { exitCode, stdout } = await agent((await writeCase({ base: 'linux' })).args);
  t.equal(exitCode, 0);
  t.match(stdout, /^PASS node1 \(no kubelet is installed\)/m);
});

t.test('bad usage gives exit status 2 and says what to do', async (t) => {
  const loose = configWith('mode: enforce\n');
  chmodSync(loose, 0o666);
  const refusals = [
    [['chekc'], 'did you mean "check"'],
    [['--formt', 'json'], 'Did you mean --format'],
    [['--only', 'cgroup-drivr'], 'did you mean "cgroup-driver"'],
    [['--assume', 'kublet=1.30'], 'did you mean "kubelet"'],
    [['--assume', 'kubelet=new'], 'Give a version'],
    [['--assume', 'kubelet=135.0'], 'Give a version'],
    [['--assume', 'kubelet=1.30.4-1.31.0'], 'Give a version'],
    [['--assume', 'kubelet=1.34..'], 'Give a version'],
    [['--wait', 'long'], 'Give a duration'],
    [['--root', '/nonexistent'], 'is not a folder'],
    [['--root', scratchFolder()], 'is no host'],
    [['--config', '/nonexistent.yaml'], 'does not exist'],
    [['--config', configWith('\nskip: [swop]\n')], 'config.yaml:2: unknown check "swop"; did you mean "swap"'],
    [['--config', loose], 'can be written by others'],
    [['explain', 'api-dsn'], 'did you mean "api-dns"'],
  ];
  for (const [args, stderr] of refusals)
    t.match(await agent(args), { exitCode: 2, stdout: /^$/, stderr }, args.join(' '));
});

t.test('--output replaces the file whole, and logs stay on standard error', async (t) => {
  const folder = scratchFolder();
  writeFileSync(`${folder}/report.json`, 'old');
  const { stdout, stderr } = await agent([
    ...healthy.args,
    '--format',
    'json',
    '--output',
    `${folder}/report.json`,
    '--log-level',
    'debug',
  ]);
  t.equal(stdout, '');
  t.equal(JSON.parse(readFileSync(`${folder}/report.json`, 'utf8')).verdict, 'pass');
  t.same(readdirSync(folder), ['report.json']);
  t.match(
    stderr
      .split('\n')
      .map((line) => JSON.parse(line))
      .find(({ check }) => check === 'swap'),
    { level: 'debug', status: 'pass' },
  );
});

t.test('--wait shows progress, and sees a fault go away', async (t) => {
  const { root, args } = await writeCase('okd/incident-no-nameserver');
  const child = agent([...args, '--only', 'api-dns', '--wait', '100s']);
  child.stderr.once('data', () => writeFileSync(`${root}/run/systemd/resolve/resolv.conf`, 'nameserver 192.0.2.53\n'));
  t.match(await child, { exitCode: 0, stderr: /^waiting \(\d+ s left\) for api-dns: / });
});

t.test('help, version, list and explain', async (t) => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  t.equal((await agent(['--version'], { env: { PATH: '/nonexistent' } })).stdout, version);
  const { stdout: help } = await agent(['--help']);
  for (const [, name] of help
    .split('Commands')[1]
    .split('Options')[0]
    .matchAll(/^ {2}(\w+) /gm)) {
    t.match(await agent([name, '--help']), { exitCode: 0, stdout: /Examples:/ }, `${name} --help`);
  }
  t.match((await agent(['list'])).stdout, /^containerd-opt-path +\w/m);
  t.match((await agent(['explain', 'binaries'])).stdout, /^ {2}- fail: It is not executable.*\n +Fix: /m);
});

t.test('facts hides a secret that follows its flag as a word of its own', async (t) => {
  const files = { '/etc/default/kubelet': 'KUBELET_EXTRA_ARGS=--token zq7one --password zq7two --v 27\n' };
  const { args } = await writeCase({ base: 'kubeadm-containerd-1.7', files });
  const { stdout } = await agent(['facts', ...args]);
  t.match(stdout, /--token.*\n +REDACTED.*\n +--password.*\n +REDACTED.*\n +--v.*\n +27/);
  t.notMatch(stdout, 'zq7');
});

t.test('facts gives each value its file and line', async (t) => {
  const { args } = await writeCase('core/variant-env-file-flag-overrides-config');
  const { stdout } = await agent(['facts', ...args]);
  t.match(
    stdout,
    /--config=\/var\/lib\/kubelet\/config.yaml +\/usr\/lib\/systemd\/system\/kubelet.service.d\/10-kubeadm.conf:3$/m,
  );
  t.match(stdout, /cgroupDriver = "cgroupfs" +\/etc\/default\/kubelet:1$/m);
  t.match(stdout, /cgroup driver = "systemd" +\/etc\/containerd\/config.toml:13$/m);
  t.match(JSON.parse((await agent(['facts', '--format', 'json', ...args])).stdout).runtime, {
    program: '/usr/bin/containerd',
    version: '1.7.20',
  });
});

t.test(
  "facts gives the node's ties to its cluster, with no password, and its text leaves out kubeadm's zeros",
  async (t) => {
    const files = {
      '/etc/kubernetes/kubelet.conf': { replace: [['https://', 'https://user:PLANTED@']] },
      '/var/lib/kubelet/pki/kubelet-client-current.pem': { certificate: { days: -3 } },
      '/var/lib/kubelet/config.yaml': { append: 'fileCheckFrequency: 0s\noomScoreAdj: 0\n' },
    };
    const { args } = await writeCase({ base: 'kubeadm-containerd-1.7', files });
    const [text, json] = await Promise.all([agent(['facts', ...args]), agent(['facts', '--format', 'json', ...args])]);
    t.match(
      text.stdout,
      /node name\n +node1 .*API server\n +https:..192.0.2.10:6443 .*10-bridge.conflist.*\(expired\).*oomScoreAdj = 0/s,
    );
    t.notMatch(text.stdout, 'fileCheckFrequency');
    t.notMatch(text.stdout + json.stdout, 'PLANTED');
    t.match(JSON.parse(json.stdout), {
      cluster: {
        nodeName: { value: 'node1' },
        cni: { path: '/etc/cni/net.d/10-bridge.conflist' },
        certificates: [{ use: 'client', validity: 'expired', notAfter: /Z$/ }],
      },
      kubelet: { settings: { fileCheckFrequency: { value: '0s', unset: true } } },
    });
  },
);

t.test("no library runs a program from the caller's PATH", async (t) => {
  const folder = scratchFolder();
  for (const name of ['ip', 'df', 'systemctl', 'uname'])
    writeFileSync(`${folder}/${name}`, `#!/bin/sh\n: > ${folder}/ran\n`, { mode: 0o755 });
  const { stdout } = await agent(['--only', 'host-resources,disk', '--format', 'json'], { env: { PATH: folder } });
  t.equal(JSON.parse(stdout).checks.length, 2);
  t.notOk(readdirSync(folder).includes('ran'));
});
