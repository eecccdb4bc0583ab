import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import t from 'tap';
import { agent } from '../support/agent.ts';
import { scratchFolder, writeCase } from '../support/tree.ts';

const project = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const healthy = await writeCase('hosts/kubeadm-containerd-1.7');

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files))
    writeFileSync(`${folder}/${name}`, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  return folder;
}

async function pluginResults(folder, args = healthy.args) {
  const { stdout, exitCode } = await agent(['check', '--format', 'json', '--checks-dir', folder, ...args]);
  const report = JSON.parse(stdout);
  return { ...Object.fromEntries(report.checks.map((check) => [check.id, check])), exitCode, gate: report.gate };
}

t.test('a program is a check named after its file', async (t) => {
  const finding = {
    status: 'warn',
    summary: 'old firmware',
    fix: 'Update it.',
    evidence: [{ path: '/sys/x', line: 1 }],
  };
  const folder = folderWith({
    'good.sh': '#!/bin/sh\necho all well\n',
    bad: '#!/bin/sh\necho "no GPU" >&2; exit 1\n',
    odd: '#!/bin/sh\necho confused; exit 7\n',
    json: `#!/bin/sh\necho '${JSON.stringify([finding])}'\n`,
    'bad-json': '#!/bin/sh\necho \'{"status":"great"}\'\n',
    'not-executable': 'echo\n',
    swap: '#!/bin/sh\nexit 1\n',
    'bad.bak': '#!/bin/sh\nexit 1\n',
  });
  const results = await pluginResults(folder);
  t.match(results, {
    exitCode: 1,
    gate: { wouldHold: false },
    good: { status: 'pass', summary: 'all well', plugin: true },
    bad: { status: 'fail', summary: 'no GPU', findings: [{ fix: String }] },
    odd: { status: 'unknown', summary: /ended with status 7: confused/ },
    json: { status: 'warn', findings: [finding] },
    'bad-json': { status: 'unknown', summary: /not valid, at 0.status/ },
    'not-executable': { status: 'unknown', summary: /chmod \+x/ },
    swap: { status: 'pass' },
    'plugin:swap': { status: 'unknown', summary: /another check is named swap/ },
  });
  t.notOk(results['plugin:bad.bak']);
  const config = `${folderWith({ 'c.yaml': 'plugins_may_hold: [bad]\n' })}/c.yaml`;
  t.same((await pluginResults(folder, [...healthy.args, '--config', config])).gate, {
    wouldHold: true,
    holdingChecks: ['bad'],
    holdsAt: 'next-start',
  });
});

t.test('a plugin that hangs, floods or throws is unknown, and the others still report', async (t) => {
  const pidFile = `${scratchFolder()}/pid`;
  const folder = folderWith({
    hangs: `#!/bin/sh\ntrap '' TERM\nsleep 600 &\necho $! > ${pidFile}\nwait\n`,
    floods: '#!/bin/sh\nexec yes\n',
    'throws.cjs': 'throw new Error("oops")',
    'spins.cjs': 'module.exports = () => ({ judge() { for (;;); } })',
    'never.cjs':
      'setInterval(() => {}, 1000); module.exports = () => ({ needs: { x: () => new Promise(() => {}) }, judge() {} })',
    'chatty.cjs': 'console.log("hello"); module.exports = ({ pass }) => ({ judge: () => pass("fine") })',
  });
  const config = `${folderWith({ 'c.yaml': 'timeouts: { check: 6s }\n' })}/c.yaml`;
  t.match(await pluginResults(folder, [...healthy.args, '--config', config]), {
    exitCode: 0,
    hangs: { status: 'unknown' },
    floods: { status: 'unknown', summary: /printed more than/ },
    throws: { status: 'unknown', summary: /throws.cjs threw: oops/ },
    spins: { status: 'unknown', summary: /spins.cjs was busy/ },
    never: { status: 'unknown', summary: /did not finish/ },
    chatty: { status: 'pass' },
    binaries: { status: 'pass' },
  });
  const stat = `/proc/${readFileSync(pidFile, 'utf8').trim()}/stat`;
  t.notMatch(existsSync(stat) ? readFileSync(stat, 'utf8') : '', /\(sleep\) [RS]/, "the plugin's child is gone");
});

t.test('runs nothing that others could have changed, or that lies in the tree', async (t) => {
  const marker = `${scratchFolder()}/ran`;
  const script = `#!/bin/sh\ntouch ${marker}\n`;
  const folder = folderWith({ loose: script });
  chmodSync(folder, 0o777);
  t.match((await pluginResults(folder)).loose, { status: 'unknown', summary: /can be written by others/ });

  const inside = `${healthy.root}/etc/kubelet-preflight/checks.d`;
  mkdirSync(inside, { recursive: true });
  writeFileSync(`${inside}/planted`, script, { mode: 0o755 });
  t.notMatch((await agent(['check', ...healthy.args])).stdout, 'planted');
  t.match(await agent(['check', '--checks-dir', inside, ...healthy.args]), {
    exitCode: 2,
    stderr: /lies in the inspected tree/,
  });
  t.notOk(existsSync(marker));
});

t.test('the examples work', async (t) => {
  const folder = scratchFolder();
  cpSync(project('examples/plugins'), folder, { recursive: true });
  await execa('chmod', ['-R', 'go-w', folder]);
  t.match(await pluginResults(folder), { 'data-disk': { status: 'fail' }, 'read-only-port': { status: 'pass' } });
  const { args } = await writeCase({
    base: 'kubeadm-containerd-1.7',
    files: {
      '/proc/mounts': { append: '/dev/vdb /var/lib/containerd ext4 rw 0 0\n' },
      '/etc/default/kubelet': 'KUBELET_EXTRA_ARGS=--read-only-port=10255\n',
    },
  });
  t.match(await pluginResults(folder, args), {
    'data-disk': { status: 'pass', summary: '/var/lib/containerd is on /dev/vdb' },
    'read-only-port': { status: 'warn', findings: [{ evidence: [{ path: '/etc/default/kubelet', line: 1 }] }] },
  });
  t.match(
    (await agent(['list', '--checks-dir', folder])).stdout,
    /^read-only-port +the kubelet's unauthenticated port is off \(plugin\)$/m,
  );
});

t.test('the example module fits the published types', async (t) => {
  const options = ['--noEmit', '--strict', '--allowJs', '--checkJs', '--skipLibCheck', '--module', 'nodenext'];
  const { stdout, exitCode } = await execa(
    project('node_modules/.bin/tsc'),
    [...options, 'examples/plugins/read-only-port.mjs'],
    { cwd: project(''), reject: false },
  );
  t.same({ stdout, exitCode }, { stdout: '', exitCode: 0 });
});

t.test('a module cannot end the agent', async (t) => {
  const folder = folderWith({
    'on-load.cjs': 'process.exit(0);',
    'in-judge.cjs': 'module.exports = { judge: () => process.exit(0) };',
    'later.cjs': 'module.exports = { needs: { a: async () => process.exit(await 0) }, judge() {} };',
  });
  const refused = { status: 'unknown', summary: /called process.exit/ };
  t.match(await pluginResults(folder), { 'on-load': refused, 'in-judge': refused, later: refused });
});

t.test("a program's child is stopped, even in a session of its own", async (t) => {
  const file = `${scratchFolder()}/pid`;
  const forks = `#!/bin/sh\nsetsid sh -c 'echo $$ > ${file}; exec sleep 600' > /dev/null 2>&1 &\nuntil [ -s ${file} ]; do sleep 0.1; done\n`;
  t.match(await pluginResults(folderWith({ forks })), { forks: { status: 'pass' } });
  const ended = `for _ in $(seq 600); do grep -qs '^State:.[RS]' /proc/$(cat ${file})/status || exit 0; sleep 0.1; done; exit 1`;
  await t.resolves(execa('sh', ['-c', ended]));
});
