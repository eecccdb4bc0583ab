import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import t from 'tap';
import { agent, BINARY } from '../support/agent.ts';
import { elfProgram, scratchFolder, writeCase } from '../support/tree.ts';

const HEALTHY = 'hosts/kubeadm-containerd-1.7';
const CONFIG = '/etc/kubelet-preflight/config.yaml';
const UNIT = '/etc/systemd/system/kubelet-preflight.service';
const AGENT = '/usr/local/bin/kubelet-preflight';

const smallBuild = `${scratchFolder()}/build`;
writeFileSync(smallBuild, elfProgram('x86_64'));

const install = (root, ...args) => agent(['install', '--root', root, '--binary', smallBuild, ...args]);
const uninstall = (root) => agent(['uninstall', '--root', root]);
const text = (path) => readFileSync(path, 'utf8');

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

function listing(path) {
  const stats = lstatSync(path);
  if (stats.isDirectory()) return [path, ...readdirSync(path).flatMap((name) => listing(`${path}/${name}`))];
  return [`${path} ${stats.mode} ${stats.isSymbolicLink() ? readlinkSync(path) : `${stats.size} ${stats.mtimeMs}`}`];
}

for (const base of [HEALTHY, 'hosts/okd-worker-4.14', 'hosts/linux']) {
  t.test(`on ${base}, install is repeatable, changes no finding, and is undone exactly`, async (t) => {
    const { root, args } = await writeCase(base);
    const findings = async () => JSON.parse((await agent([...args, '--format', 'json'])).stdout).checks;
    const [before, found] = [listing(root), await findings()];
    t.match(await install(root), { exitCode: 0, stdout: /^changed: [\s\S]*would not be held/m });
    t.match(text(root + CONFIG), /^mode: report$/m);
    t.same(await findings(), found);

    const installed = listing(root);
    t.match((await install(root)).stdout, /^unchanged: /);
    t.same(listing(root), installed);
    t.match(await uninstall(root), { exitCode: 0, stdout: /^changed: /m });
    t.same(listing(root), before);
    t.match((await uninstall(root)).stdout, /^unchanged: /);
  });
}

t.test('the binary installs itself', async (t) => {
  const { root } = await writeCase(HEALTHY);
  await agent(['install', '--root', root]);
  t.ok(readFileSync(root + AGENT).equals(readFileSync(BINARY)));
  t.equal(lstatSync(root + AGENT).mode & 0o777, 0o755);
});

t.test('it says at once that a broken node would be held', async (t) => {
  const { root } = await writeCase('core/kubelet-is-a-saved-error-page');
  t.match(await install(root), { exitCode: 0, stdout: /fail.binaries[\s\S]*In enforce mode this node would be held/ });
  t.match((await install(root, '--mode', 'enforce')).stdout, 'The mode is enforce: this node would be held');
  await install(root);
  t.match(text(root + CONFIG), /^mode: enforce$/m, 'an upgrade keeps the mode');
});

t.test('it says what keeps the gate from holding', async (t) => {
  const dropIn = (name) => ({ [`/etc/systemd/system/kubelet.service.d/${name}`]: '[Service]\nExecStartPre=\n' });
  const said = async (files, base = 'core/kubelet-is-a-saved-error-page') => {
    const { root } = await writeCase(base);
    for (const [path, content] of Object.entries(files)) put(root + path, content);
    return (await install(root, '--mode', 'enforce')).stdout;
  };
  t.match(await said(dropIn('zzz-override.conf')), /cannot hold .*override\.conf:2 .*\n.*would otherwise be held/);
  t.match(await said(dropIn('override.conf')), /^(?!.*cannot hold).*would be held/s);
  t.match(await said({ '/etc/kubelet-preflight/off': '' }), /The gate is off .*\n.*would otherwise be held/);
  t.match(await said({}, 'hosts/linux'), 'has no kubelet.service');
  const renamed = { base: 'installers/kubelet-under-another-unit-name', files: { '/usr/bin/kubelet': '<html>' } };
  t.match(await said({}, renamed), /fail.binaries.*is run by kube-node\.service.*would not be held/s);
});

t.test('a build for another architecture is refused', async (t) => {
  const { root } = await writeCase({ base: HEALTHY, files: { '/usr/bin/sh': { program: 'aarch64' } } });
  const before = listing(root);
  t.match(await install(root), { exitCode: 2, stderr: 'the host runs aarch64 programs, and this build is for x86_64' });
  t.same(listing(root), before);
});

t.test("the operator's config is never overwritten or removed", async (t) => {
  const { root } = await writeCase(HEALTHY);
  await install(root);
  put(root + CONFIG, 'skip: [units]\n');
  t.match((await install(root, '--mode', 'enforce')).stdout, /^unchanged: [\s\S]*--mode was not applied/);
  t.match((await uninstall(root)).stdout, `kept ${CONFIG}`);
  t.equal(text(root + CONFIG), 'skip: [units]\n');
  put(root + CONFIG, 'skip: [');
  t.match((await install(root)).stdout, /will let the kubelet start: .*not valid YAML/);
});

t.test('an absolute link leads to the same place inside the tree', async (t) => {
  const [root, outside] = [scratchFolder(), scratchFolder()];
  put(`${root}/etc/hostname`, 'node1\n');
  mkdirSync(`${root}/usr`);
  symlinkSync(outside, `${root}/usr/local`);
  symlinkSync(`../../../../../..${outside}`, `${root}/etc/systemd`);
  const before = listing(root);
  t.equal((await install(root)).exitCode, 0);
  t.same(readdirSync(outside), []);
  t.same(readdirSync(root + outside), ['bin', 'system']);
  await uninstall(root);
  t.same(listing(root), before);
});

t.test('a mask stays, and a damaged unit is mended', async (t) => {
  const { root } = await writeCase(HEALTHY);
  await install(root);
  const unit = text(root + UNIT);
  put(root + UNIT, 'damaged');
  t.match((await install(root)).stdout, `wrote ${UNIT}\nchanged: 1 path`);
  t.equal(text(root + UNIT), unit);
  rmSync(root + UNIT);
  symlinkSync('/dev/null', root + UNIT);
  t.match((await install(root)).stdout, 'is masked');
  await uninstall(root);
  t.equal(readlinkSync(root + UNIT), '/dev/null');
});

t.test('an installation that was cut short is not wired to the kubelet, and can be undone', async (t) => {
  const { root } = await writeCase({ base: HEALTHY, files: { [`${UNIT}/in-the-way`]: '' } });
  const before = listing(root);
  t.match(await install(root), { exitCode: 2, stderr: 'run this again' });
  t.notOk(existsSync(`${root}/etc/systemd/system/kubelet.service.d/zz-kubelet-preflight.conf`));
  await uninstall(root);
  t.same(listing(root), before);
});

t.test('once a package is there, install hands over to it', async (t) => {
  const { root } = await writeCase(HEALTHY);
  await install(root, '--mode', 'enforce');
  put(`${root}/usr/lib/systemd/system/kubelet-preflight.service`, '[Unit]\n');
  t.match((await install(root)).stdout, 'A package owns');
  t.same(
    [UNIT, AGENT, CONFIG].map((path) => existsSync(root + path)),
    [false, false, true],
  );
});

t.test('refusals change nothing', async (t) => {
  const { root } = await writeCase(HEALTHY);
  put(`${root}/etc/kubelet-preflight/installed.json`, '{"files":["/etc/hostname"],"folders":[]}');
  const before = listing(root);
  t.match(await uninstall(root), { exitCode: 2, stderr: 'installed.json is damaged' });
  t.match(await install(root, '--binary', `${root}/etc/hostname`), { exitCode: 2, stderr: 'not a Linux build' });
  t.match(await install(scratchFolder()), { exitCode: 2, stderr: 'is no host' });
  t.same(listing(root), before);
});

t.test("the links for OKD's early run go only where OKD may run, and an upgrade clears them elsewhere", async (t) => {
  const { root } = await writeCase(HEALTHY);
  const wants = () => readdirSync(`${root}/etc/systemd/system`).filter((name) => name.endsWith('.service.wants'));
  const before = listing(root);
  // This leaves the record as earlier releases did on every host.
  mkdirSync(`${root}/ostree`);
  await install(root);
  t.equal(wants().length, 3);
  rmSync(`${root}/ostree`, { recursive: true });
  await install(root);
  t.same(wants(), []);
  await uninstall(root);
  t.same(listing(root), before);
});
