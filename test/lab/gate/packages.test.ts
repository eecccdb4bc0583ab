import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { baseNode } from '../../../scripts/base-node.ts';
import { makeDeb } from '../../../scripts/release/deb.ts';
import { agentVersion } from '../../../src/agent-version.ts';
import { scratchFolder } from '../../support/tree.ts';
import { bootContainer } from '../harness/index.ts';
import { BREAK_RUNC, CONFIG, IS_HELD, letsStart, MEND_RUNC, property } from './node.ts';

const folder = scratchFolder();
const shell = async (script) => (await execa('bash', ['-ec', `set -o pipefail; ${script}`], { cwd: folder })).stdout;
const release = (...args) =>
  execa('npm', ['run', '--silent', 'release', '--', '--fast', '--allow-end-of-life', '--output', folder, ...args], {
    env: { NODE_OPTIONS: '' },
  });
const binary = `kubelet-preflight-${agentVersion}-linux-amd64`;
const deb = (revision, architecture = 'amd64') => `kubelet-preflight_${agentVersion}-${revision}_${architecture}.deb`;

t.before(() => release());

t.test('the gzip holds the binary, and the checksums cover every file', async (t) => {
  t.equal(await shell(`zcat ${binary}.gz | cmp - ${binary}; ./${binary} --version`), agentVersion);
  t.equal((await shell('sha256sum --check SHA256SUMS; sha512sum --check SHA512SUMS')).match(/: OK/g).length, 8);
});

t.test('rpm accepts the .rpm, installs it and removes it', async (t) => {
  const root = scratchFolder();
  const rpm = `rpm --root ${root}`;
  const file = `kubelet-preflight-${agentVersion}-1.x86_64.rpm`;
  t.match(await shell(`${rpm} --checksig ${file}`), 'digests OK');
  t.match(await shell(`${rpm} --query --requires --package ${file}`), /^glibc >= 2\.\d+$/m);
  t.equal(await shell(`${rpm} --query --configfiles --package ${file}`), CONFIG);
  for (const script of ['POSTIN', 'POSTUN'])
    t.match(await shell(`${rpm} -qp --queryformat '%{${script}}' ${file} | tee script; sh -n script`), 'daemon-reload');
  await shell(`${rpm} --install --nodeps --noscripts ${file}; cmp ${root}/usr/bin/kubelet-preflight ${binary}`);
  const unit = readFileSync(`${root}/usr/lib/systemd/system/kubelet-preflight.service`, 'utf8');
  t.match(unit, 'ExecStart=/usr/bin/kubelet-preflight gate');
  t.equal(await shell(`${rpm} --erase --noscripts kubelet-preflight; find ${root} -name '*kubelet*'`), '');
});

t.test('the .deb installs, upgrades and goes without disturbing the kubelet', async (t) => {
  const guest = await bootContainer(t);
  const again = { version: agentVersion, revision: '2', maintainer: 'The lab', fast: true };
  await makeDeb(
    { ...again, binary: `${folder}/${binary}`, base: baseNode(process.execPath) },
    `${scratchFolder()}/deb`,
    folder,
  );
  for (const revision of [1, 2]) await guest.put(`${folder}/${deb(revision)}`, `/root/${revision}.deb`);
  await guest.startNode();
  const pid = await property(guest, 'MainPID');

  await guest.run(`dpkg --install /root/1.deb; echo 'mode: enforce' > ${CONFIG}`);
  t.match(await property(guest, 'Wants'), 'kubelet-preflight-retry.service');
  t.match(await guest.run('kubelet-preflight install'), /A package owns.*\nunchanged: /);
  await guest.run('dpkg --install /root/2.deb');
  t.equal(await guest.run('dpkg-query --show kubelet-preflight'), `kubelet-preflight\t${agentVersion}-2`);
  t.equal(await guest.run(`cat ${CONFIG}`), 'mode: enforce', 'the upgrade keeps the config');
  await guest.run('dpkg --remove kubelet-preflight; dpkg --install /root/2.deb');
  t.equal(await property(guest, 'MainPID'), pid);

  await guest.write('/etc/systemd/system/kubelet.service.d/50-test.conf', '[Service]\nRestart=no\n');
  await guest.reboot();
  await guest.run(`${BREAK_RUNC}; systemctl daemon-reload; systemctl enable --now kubelet-preflight-recheck.timer`);
  t.notOk(await letsStart(guest), 'the packaged gate holds');
  await guest.until(`${IS_HELD} && systemctl is-active kubelet-preflight-retry`);
  await guest.run(`${MEND_RUNC}; dpkg --purge kubelet-preflight`);
  await guest.until('systemctl is-active kubelet');
  t.equal(await guest.run(`find /etc /run /usr -name '*kubelet-preflight*'`), '');
});

t.test('a build for another architecture is named for it, and says that it was not run', async (t) => {
  // A stand-in: this Node, with arm64 in its ELF header.
  const node = readFileSync(process.execPath);
  node.writeUInt16LE(183, 18);
  mkdirSync(`${folder}/arm64`);
  writeFileSync(`${folder}/arm64/node`, node);
  t.match((await release('--node', `${folder}/arm64/node`, '--revision', '3')).stdout, 'for arm64. IT WAS NOT RUN');
  t.equal(readFileSync(`${folder}/kubelet-preflight-${agentVersion}-linux-arm64`).readUInt16LE(18), 183);
  t.equal(await shell(`dpkg-deb --field ${deb(3, 'arm64')} Architecture`), 'arm64');
  t.equal(await shell(`rpm --root ${scratchFolder()} -qp --queryformat '%{ARCH}' *.aarch64.rpm`), 'aarch64');
  t.match(await shell('cat SHA256SUMS'), /linux-amd64\n[\s\S]*linux-arm64\n/);
});
