import { truncateSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import binaries from '../../checks/binaries.ts';
import { runChecks } from '../../src/engine/run.ts';
import { treeHost } from '../../src/host/open.ts';
import { silentLog } from '../../src/model/log.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';
import { resultOf } from '../support/inspect.ts';
import { elfProgram, writeCase } from '../support/tree.ts';

const base = 'kubeadm-containerd-1.7';
const KUBELET = '/usr/bin/kubelet';
const DROP_IN = '/etc/systemd/system/kubelet.service.d/20-site.conf';
const judged = (files, more = {}) => resultOf(binaries, { base, files, ...more });
const wrapped = (text) => ({
  [DROP_IN]:
    '[Service]\nExecStart=\nExecStart=/usr/local/bin/start-kubelet $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS\n',
  '/usr/local/bin/start-kubelet': { text, mode: '0755' },
});

const broken = {
  missing: [{ [KUBELET]: null }, /kubelet does not exist/],
  'a dangling link': [{ [KUBELET]: { link: '/opt/old/kubelet' } }, /link to \/opt\/old\/kubelet, which does not exist/],
  'a loop of links': [{ [KUBELET]: { link: 'kubelet' } }, /loop of links/],
  'a folder': [{ [KUBELET]: { dir: true } }, /is a folder/],
  'not executable': [{ [KUBELET]: { program: 'x86_64', mode: '0644' } }, /not executable \(mode 644\)/],
  empty: [{ [KUBELET]: { text: '', mode: '0755' } }, /is empty/],
  'an error page': [{ [KUBELET]: { text: '<html>404</html>', mode: '0755' } }, /HTML or XML page/],
  'for another architecture': [{ [KUBELET]: { program: 'aarch64' } }, /built for aarch64, and this host is x86_64/],
  'for another architecture, on an old kernel': [
    { [KUBELET]: { program: 'aarch64' }, '/proc/sys/kernel/arch': null },
    /aarch64/,
  ],
  'on a noexec mount': [
    { '/proc/mounts': { append: '/dev/vdb /usr ext4 rw,noexec 0 0\n' } },
    /\/usr, which is mounted noexec/,
  ],
  'missing behind a wrapper': [wrapped('#!/bin/sh\n/opt/k8s/kubelet "$@"\n'), /\/opt\/k8s\/kubelet does not exist/],
  'behind a CRLF wrapper': [wrapped('#!/bin/sh\r\nexec kubelet "$@"\r\n'), /CRLF/],
  'behind a CRLF wrapper that uses env': [wrapped('#!/usr/bin/env bash\r\nexec kubelet "$@"\r\n'), /CRLF/],
  'behind a wrapper with a byte order mark': [wrapped('\uFEFF#!/bin/sh\nexec kubelet "$@"\n'), /byte order mark/],
  'behind a wrapper without its interpreter': [wrapped('#!/usr/bin/python3\n'), /interpreter \/usr\/bin\/python3/],
  'after a missing ExecStartPre': [
    { [DROP_IN]: '[Service]\nExecStartPre=/usr/local/bin/prepare\n' },
    /prepare does not exist/,
  ],
};
for (const [name, [files, summary]] of Object.entries(broken)) {
  t.test(`fails a kubelet that is ${name}`, async (t) => {
    t.match(await judged(files), {
      status: 'fail',
      summary,
      findings: [{ effect: 'kubelet', fix: String, evidence: [{ line: Number }] }],
    });
  });
}

const healthy = {
  'an ExecStartPre that may fail': { [DROP_IN]: '[Service]\nExecStartPre=-/usr/local/bin/prepare\n' },
  'a kubelet that ExecStartPre copies into place': {
    [KUBELET]: null,
    '/usr/bin/cp': { program: 'x86_64' },
    [DROP_IN]: '[Service]\nExecStartPre=/usr/bin/cp /opt/staged/kubelet /usr/bin/\n',
  },
  'a noexec mount that a later mount covers': {
    '/proc/mounts': { append: 'a /usr ext4 rw,noexec 0 0\nb /usr ext4 rw 0 0\n' },
  },
  'a wrapper that tolerates a missing tool': wrapped('#!/bin/sh\n/usr/bin/notify up\nexec kubelet "$@"\n'),
};
for (const [name, files] of Object.entries(healthy)) {
  t.test(`passes ${name}`, async (t) => t.equal((await judged(files)).status, 'pass'));
}

async function judgedAfter(spec, change) {
  const { root } = await writeCase({ base, ...spec });
  await change(root);
  const { signal } = new AbortController();
  const run = {
    checks: [binaries],
    settings: DEFAULT_SETTINGS,
    openHost: () => treeHost(root, signal),
    signal,
    log: silentLog,
  };
  return (await runChecks(run)).checks[0];
}

t.test('fails a truncated download', async (t) => {
  t.match(await judgedAfter({}, (root) => truncateSync(root + KUBELET, 1000)), {
    summary: /truncated: it has 1000 of at least 4096/,
  });
});

t.test('fails a build whose loader is missing', async (t) => {
  const elf = elfProgram('x86_64');
  for (const [offset, value] of Object.entries({ 56: 2, 120: 3, 128: 1024, 152: 32 }))
    elf.writeUInt16LE(value, Number(offset));
  elf.write('/lib/ld-musl-x86_64.so.1', 1024);
  t.match(await judgedAfter({}, (root) => writeFileSync(root + KUBELET, elf)), {
    summary: /needs the loader \/lib\/ld-musl/,
  });
});

t.test('names a copy elsewhere, and its commands mend the host', async (t) => {
  const spec = { files: { [KUBELET]: null, '/opt/k8s/bin/kubelet': { program: 'x86_64' } } };
  const [finding] = (await judged(spec.files)).findings;
  t.match(finding.message, 'A working copy is at /opt/k8s/bin/kubelet');
  const apply = (root) => execa('sh', ['-ec', finding.commands.join('\n').replaceAll(' /usr/bin', ` ${root}/usr/bin`)]);
  t.equal((await judgedAfter(spec, apply)).status, 'pass');
});

t.test('fails a program that cannot load a library, on a live host', async (t) => {
  const stderr = 'kubelet: error while loading shared libraries: libseccomp.so.2: cannot open shared object file';
  const program = ({ program }) =>
    program === KUBELET ? { exitCode: 127, stdout: '', stderr } : { exitCode: 0, stdout: '', stderr: '' };
  t.match(await judged({}, { probes: { program } }), { status: 'fail', summary: /libseccomp.so.2/ });
});

t.test('fails a runc that cannot load a library, which stops the pods', async (t) => {
  const stderr = 'runc: symbol lookup error: runc: undefined symbol: seccomp_notify_respond';
  const program = ({ program }) =>
    program.endsWith('/runc') ? { exitCode: 127, stdout: '', stderr } : { exitCode: 0, stdout: '', stderr: '' };
  const { findings } = await judged({}, { probes: { program } });
  t.match(findings[0], { status: 'fail', effect: 'pods', summary: /runc .*seccomp_notify_respond/ });
});

t.test('is unknown behind a wrapper that it cannot follow, and in a tree without programs', async (t) => {
  t.match(await judged(wrapped('#!/bin/sh\nexec $(find-kubelet) "$@"\n')), {
    status: 'unknown',
    summary: /only known at run time/,
  });
  t.match(await judged({ '/usr/bin': null, '/usr/sbin': null }), { status: 'unknown' });
});

t.test('seeks extra programs in bin_dir too', async (t) => {
  const files = { '/srv/tools/helm': { program: 'x86_64' } };
  t.match(await judged(files, { settings: { extraPrograms: ['helm'] } }), {
    status: 'fail',
    summary: /helm is not installed/,
  });
  t.match(await judged(files, { settings: { extraPrograms: ['helm'], binDir: '/srv/tools' } }), {
    status: 'pass',
    summary: /helm/,
  });
});

t.test('the fix fits what else the host holds', async (t) => {
  const fixOf = async (files) => (await resultOf(binaries, { base: 'kubeadm-containerd-1.7', files })).findings[0];
  const starting = (path) => ({
    '/etc/systemd/system/kubelet.service.d/20-site.conf': `[Service]\nExecStart=\nExecStart=${path}\n`,
  });
  t.match(await fixOf(starting('/usr/sbin')), { fix: /^In \S+20-site.conf:3, name the program and not its directory/ });
  t.match(await fixOf({ '/usr/local/sbin/runc': { text: '', mode: '0755' } }), {
    alternatives: [/Remove it, so that \/usr\/sbin\/runc/],
  });
  const readOnly = { '/proc/mounts': { append: '/dev/vda4 /usr xfs ro 0 0\n' } };
  t.match(await fixOf({ ...starting('/usr/libexec/kubelet'), ...readOnly }), {
    fix: /name \/usr\/bin\/kubelet/,
    commands: undefined,
  });
});

t.test('a copy is also sought on the PATH of a profile, and beside the folder of a unit', async (t) => {
  const copyOf = async (files) =>
    (await resultOf(binaries, { base: 'kubeadm-containerd-1.7', files: { '/usr/bin/kubelet': null, ...files } }))
      .findings[0].message;
  const program = { program: 'x86_64' };
  t.match(
    await copyOf({ '/etc/profile.d/k.sh': 'export PATH="$PATH:/data/k8s"\n', '/data/k8s/kubelet': program }),
    'copy is at /data/k8s/kubelet',
  );
  const unit = {
    '/etc/systemd/system/kubelet.service.d/20-site.conf': '[Service]\nExecStart=\nExecStart=/data/bin/kubelet\n',
  };
  t.match(await copyOf({ ...unit, '/data/sbin/kubelet': program }), 'copy is at /data/sbin/kubelet');
});

t.test('only a program is to be made executable, and for none who may not read it', async (t) => {
  const PATH = '/etc/kubernetes/login';
  const findingFor = async (text) =>
    (await judged({ [DROP_IN]: `[Service]\nExecStartPre=${PATH}\n`, [PATH]: { text, mode: '0600' } })).findings[0];
  t.match(await findingFor('#!/bin/sh\n'), { fix: 'Make it executable.', commands: [`chmod 700 ${PATH}`] });
  for (const text of ['TOKEN=1\n', '<html>', '']) {
    const { status, fix, commands, manualCommands } = await findingFor(text);
    t.same([status, commands, manualCommands], ['fail', undefined, undefined]);
    t.match(fix, 'not a program');
    t.notMatch(fix, /executable|chmod|755/);
  }
  const [failedDownload] = (await judged({ [KUBELET]: null, [`${KUBELET}.amd64`]: 'Not Found' })).findings;
  t.match(failedDownload, { fix: /^Install kubelet/, commands: undefined });
});
