import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import t from 'tap';
import { openTarget } from '../../src/cli/installing.ts';
import { factContext } from '../../src/facts/fact.ts';
import { deployments } from '../../src/facts/okd/deployment.ts';
import { treeHost } from '../../src/host/open.ts';
import { treeAt } from '../../src/host/tree.ts';
import { CannotLook } from '../../src/model/errors.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';
import { labellingCommands } from '../../src/provision/labels.ts';
import { agent } from '../support/agent.ts';
import { deployment } from '../support/okd.ts';
import { elfProgram, scratchFolder, writeCase } from '../support/tree.ts';

const { signal } = new AbortController();
const [OLD, NEW] = [deployment('1'), deployment('2')];
const KERNEL = `fedora-coreos/${'b'.repeat(64)}`;
const SHARED_VAR = '/ostree/deploy/fedora-coreos/var';
const STOCK = '[origin]\nrefspec=fedora:fedora/x86_64/coreos/stable\n';
const onDisk = (path) => path.replace('/sysroot', '');
const entry = (version, index) => `version ${version}\noptions rw ostree=/ostree/boot.1/${KERNEL}/${index}\n`;

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** The disk of a worker that is off, with its boot image as the rollback. */
async function disk() {
  const { root, assumed } = await writeCase('hosts/okd-worker-4.14');
  const top = `${scratchFolder()}/disk`;
  renameSync(`${root}/sysroot`, top);
  renameSync(`${root}/var`, top + SHARED_VAR);
  for (const name of ['proc', 'run', 'sys']) rmSync(`${root}/${name}`, { recursive: true, force: true });
  for (const name of ['var', 'sysroot']) mkdirSync(`${root}/${name}`);
  renameSync(root, top + onDisk(NEW));
  put(`${top}${onDisk(OLD)}/etc/hostname`, 'old\n');
  put(`${top}${onDisk(OLD)}.origin`, STOCK);
  utimesSync(`${top}${onDisk(OLD)}.origin`, 1, 1);
  symlinkSync(onDisk(OLD), `${top}/ostree/boot.1/${KERNEL}/1`);
  return { top, assumed };
}

t.test('chooses a deployment, and says why', async (t) => {
  const { top } = await disk();
  t.same(treeAt(top).deployment, { path: NEW, chosenAs: 'newest' });
  t.same(treeAt(`${top}${onDisk(OLD)}/`).deployment, { path: OLD, chosenAs: 'named' });
  put(`${top}/boot/loader/entries/ostree-9.conf`, entry(9, 0));
  put(`${top}/boot/loader/entries/ostree-10.conf`, entry(10, 1));
  t.same(treeAt(top).deployment, { path: OLD, chosenAs: 'default' });
  rmSync(`${top}/ostree/boot.1/${KERNEL}/1`);
  t.same(treeAt(top).deployment, { path: NEW, chosenAs: 'only' });
});

t.test('checks a disk, and its snapshot, with the shared /var', async (t) => {
  const { top, assumed } = await disk();
  t.match(treeHost(top + onDisk(NEW), signal).stat('/usr/local/bin'), { realPath: '/var/usrlocal/bin' });
  const snapshot = `${scratchFolder()}/snapshot.json`;
  t.match((await agent(['snapshot', '--root', top, ...assumed, '--output', snapshot])).stderr, NEW);
  for (const source of [
    ['--root', top, ...assumed],
    ['--snapshot', snapshot],
  ]) {
    const { host, checks, verdict } = JSON.parse((await agent([...source, '--format', 'json'])).stdout);
    t.not(verdict, 'fail');
    t.equal(host.deployment.path, NEW);
    t.match(
      checks.find(({ id }) => id === 'release-pivot'),
      { status: 'pass', summary: /the release's OS image/ },
    );
    t.match(
      checks.find(({ id }) => id === 'pull-secret'),
      { status: 'pass' },
    );
  }
});

const build = `${scratchFolder()}/build`;
writeFileSync(build, elfProgram('x86_64'));
const install = (root) => agent(['install', '--root', root, '--binary', build]);

t.test('installs where the boot finds it', async (t) => {
  const { top } = await disk();
  t.match((await install(top + onDisk(NEW))).stdout, `deployment ${NEW}, which --root names`);
  t.ok(existsSync(`${top}${SHARED_VAR}/usrlocal/bin/kubelet-preflight`));
  t.same(readdirSync(`${top}${onDisk(NEW)}/var`), []);
  t.match((await install(top)).stdout, /^unchanged/m);

  const contexts = `${top}${onDisk(NEW)}/etc/selinux/targeted/contexts/files/file_contexts`;
  put(contexts, '');
  put(`${top}${onDisk(NEW)}/etc/selinux/config`, 'SELINUX=enforcing\nSELINUXTYPE=targeted\n');
  t.same(labellingCommands(openTarget(top), ['/etc/hosts', '/usr/local/bin']), [
    ['setfiles', '-r', top + onDisk(NEW), contexts, `${top}${onDisk(NEW)}/etc/hosts`],
    ['setfiles', '-r', dirname(top + SHARED_VAR), contexts, `${top}${SHARED_VAR}/usrlocal/bin`],
  ]);

  t.notMatch((await agent(['uninstall', '--root', top])).stdout, 'kept');
  t.notOk(existsSync(`${top}${SHARED_VAR}/usrlocal/bin/kubelet-preflight`));
});

t.test('leaves the image alone where /usr/local and /opt are part of it, as with bootc', async (t) => {
  const { top } = await disk();
  const inImage = ['usr/local', 'opt'].map((name) => `${top}${onDisk(NEW)}/${name}`);
  for (const path of inImage) {
    t.ok(lstatSync(path).isSymbolicLink());
    rmSync(path);
    mkdirSync(path);
  }
  t.match((await install(top)).stdout, 'wrote /var/usrlocal/bin/kubelet-preflight');
  t.same(
    inImage.flatMap((path) => readdirSync(path)),
    [],
  );
  t.match((await install(top)).stdout, /^unchanged/m);
});

t.test('a /var partition that is not mounted is unknown, and stops an installation', async (t) => {
  const { top } = await disk();
  put(`${top}${onDisk(NEW)}/etc/systemd/system/var.mount`, '[Mount]\nWhat=/dev/vda5\nWhere=/var\n');
  t.throws(() => treeHost(top, signal).stat('/var/lib/kubelet'), /not mounted/);
  t.match(await install(top), { exitCode: 2, stderr: `not mounted at ${top}${SHARED_VAR}` });
  t.notOk(existsSync(`${top}${onDisk(NEW)}/etc/kubelet-preflight`));
});

async function deploymentsOf(files, change = (host) => host) {
  const { root } = await writeCase({ base: 'okd-worker-4.14', files });
  return factContext(change(treeHost(root, signal)), DEFAULT_SETTINGS).get(deployments);
}

const etcFrom = (path) => ({ '/proc/self/mountinfo': `61 60 252:4 ${onDisk(path)}/etc /etc rw - xfs /dev/vda4 rw\n` });
const RELEASE = { kind: 'release' };

t.test('finds the booted deployment', async (t) => {
  const onStock = { ...etcFrom(OLD), [`${OLD}.origin`]: STOCK };
  t.match(
    await deploymentsOf(onStock),
    { booted: { kind: 'stock' }, waiting: RELEASE },
    "whatever the kernel's link says",
  );

  const swapped = { '/sysroot/ostree/boot.1': null, '/sysroot/ostree/boot.0': { link: 'boot.1.1' } };
  t.match(await deploymentsOf(swapped), { booted: RELEASE }, 'by its kernel, where /etc is transient');

  const lacking = () => {
    throw new CannotLook('the snapshot does not hold it');
  };
  const old = (host) => ({
    ...host,
    digest: lacking,
    stat: (path) => (/composefs/.test(path) ? lacking() : host.stat(path)),
  });
  t.match(await deploymentsOf({}, old), { booted: RELEASE }, 'in a snapshot that holds only the link');

  const state = `/sysroot/state/deploy/${'a'.repeat(128)}`;
  const bootc = {
    '/proc/cmdline': `rw composefs=${'a'.repeat(128)}\n`,
    '/run/composefs/staged-deployment': '{}',
    [`${state}/${'a'.repeat(128)}.origin`]:
      '[origin]\ncontainer-image-reference = ostree-unverified-registry:quay.io/fedora/fedora-bootc:42\n',
  };
  const found = { booted: { kind: 'other', reference: /bootc:42/ }, staged: { path: /composefs/ } };
  t.match(await deploymentsOf(bootc), found, 'on bootc without OSTree');
  t.match(await deploymentsOf({ ...bootc, ...etcFrom(state), '/proc/cmdline': '' }), found);
});
