import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { parse } from 'yaml';
import { scratchFolder } from '../../support/tree.ts';
import { AGENT, builtAgent, createContainer } from '../harness/index.ts';
import { unpackedPackage } from './unpacked.ts';

const SERVER = 'http://127.0.0.1:8099';
const DOWNLOAD = 'kubelet-preflight-download.service';
const ignitionFiles = await unpackedPackage('ignition');

const cwd = scratchFolder();
mkdirSync(join(cwd, 'www'));
await execa({
  cwd,
  shell: true,
})`cp ${builtAgent()} www/agent && gzip --fast --keep www/agent && echo other > www/changed`;
// The files stage ends by relabelling for SELinux, which the lab does not have.
writeFileSync(join(cwd, 'setfiles'), '#!/bin/sh\ncat > /dev/null\n', { mode: 0o755 });

async function generate(file, ...args) {
  await execa(builtAgent(), ['ignition', ...args, '--output', file], { cwd, extendEnv: false });
  return file;
}

/** An unknown key is only a warning to the validator, so any output counts. */
async function validate(t, file) {
  t.match(
    await execa({ cwd, reject: false, all: true })`${ignitionFiles}/usr/bin/ignition-validate ${file}`,
    { exitCode: 0, all: /^$/ },
    `${file} is valid`,
  );
}

const FIRST_BOOT = `
  ip link set lo up
  $ROOT/bin/busybox httpd -p 127.0.0.1:8099 -h www
  mkdir -p $ROOT/etc/selinux; echo SELINUXTYPE=targeted > $ROOT/etc/selinux/config
  for stage in fetch files; do
    ${ignitionFiles}/usr/lib/dracut/modules.d/30ignition/ignition -platform file -stage $stage -root $ROOT \
      -config-cache $STATE/cache.json -state-file $STATE/state -neednet $STATE/neednet -log-to-stdout
  done
  rm $ROOT/etc/selinux/config
  # Ignition enables a unit through a preset, which systemd applies at a first boot.
  systemctl --root $ROOT --preset-mode=enable-only preset $(sed -n 's/^enable //p' $ROOT/etc/systemd/system-preset/20-ignition.preset) kubelet.service`;

/** Real Ignition, with a loopback and nothing else. Its web server ends with the namespace. */
function apply(file, guest, options = {}) {
  const env = {
    ROOT: guest.root,
    STATE: scratchFolder(),
    IGNITION_CONFIG_FILE: join(cwd, file),
    PATH: `${cwd}:${process.env.PATH}`,
  };
  return execa('unshare', ['--net', '--pid', '--fork', '--kill-child', 'bash', '-ec', FIRST_BOOT], {
    cwd,
    env,
    timeout: 300_000,
    ...options,
  });
}

const breakNode = (guest) => execa`chmod -x ${guest.root}/usr/sbin/runc`;
const gateReport = async (guest) => JSON.parse(await guest.run('cat /run/kubelet-preflight/report.json'));

async function expectHeld(t, guest) {
  await guest.until('journalctl --unit kubelet | grep -q runc && test -e /run/kubelet-preflight/held');
  t.ok((await gateReport(guest)).gate.wouldHold, 'the broken node is held');
  t.notOk(await guest.succeeds('journalctl --quiet _COMM=kubelet | grep -q .'), 'its kubelet never ran');
}

async function expectPassed(t, guest) {
  await guest.waitForPod();
  t.notOk((await gateReport(guest)).gate.wouldHold, 'the healthy node is checked, and runs its pod');
}

/** Serves the binary inside the guest, from early in its boot. */
async function addWebServer(guest) {
  const unit =
    '[Unit]\nBefore=network-online.target\n[Service]\nType=forking\nExecStart=/bin/busybox httpd -p 127.0.0.1:8099 -h /srv/www\n[Install]\nWantedBy=multi-user.target\n';
  writeFileSync(join(guest.root, 'etc/systemd/system/www.service'), unit);
  await execa`install -D --target-directory ${guest.root}/srv/www ${cwd}/www/agent.gz`;
  await execa`systemctl --root ${guest.root} enable www.service`;
}

const base = (version) => ({
  ignition: { version },
  storage: { files: [{ path: '/etc/theirs', contents: { source: 'data:,kept' } }] },
  systemd: {
    units: [
      {
        name: 'kubelet.service',
        enabled: true,
        dropins: [{ name: '10-theirs.conf', contents: '[Service]\nNice=1\n' }],
      },
    ],
  },
});

t.test('ignition-validate accepts a merge into each spec that it knows, also when repeated', async (t) => {
  for (const version of ['3.0.0', '3.1.0', '3.2.0', '3.3.0']) {
    writeFileSync(join(cwd, `${version}.ign`), JSON.stringify(base(version)));
    for (const route of [['--download-unit'], []]) {
      await validate(
        t,
        await generate(`${version}.ign`, '--source', `${SERVER}/agent.gz`, ...route, '--merge', `${version}.ign`),
      );
    }
  }
});

for (const [title, ...args] of [
  ['--source, merged into an existing config', '--source', `${SERVER}/agent`, '--merge', '3.2.0.ign'],
  ['--embed', '--embed'],
]) {
  t.test(`${title}: the gate holds a broken node and passes a healthy one`, async (t) => {
    const guest = await createContainer(t);
    await validate(t, await generate('node.ign', ...args, '--mode', 'enforce'));
    await apply('node.ign', guest);
    await breakNode(guest);
    await guest.boot();
    await expectHeld(t, guest);
    if (args.includes('--merge')) t.equal(await guest.run('cat /etc/theirs; systemctl show -P Nice kubelet'), 'kept1');
    await guest.run('chmod +x /usr/sbin/runc');
    await guest.reboot();
    await expectPassed(t, guest);
  });
}

t.test('a parent config can include the output, as one from Butane does', async (t) => {
  const guest = await createContainer(t);
  const child = readFileSync(join(cwd, await generate('child.ign', '--source', `${SERVER}/agent.gz`)), 'base64');
  const ignition = { version: '3.3.0', config: { merge: [{ source: `data:;base64,${child}` }] } };
  writeFileSync(join(cwd, 'parent.ign'), JSON.stringify({ ...base(), ignition }));
  await apply('parent.ign', guest);
  await execa`cmp ${builtAgent()} ${guest.root}${AGENT}`;
  t.equal(
    (await execa`ls ${guest.root}/etc/systemd/system/kubelet.service.d`).stdout,
    '10-theirs.conf\nzz-kubelet-preflight.conf',
  );
});

t.test('as the notice says, a changed or dead URL stops Ignition', async (t) => {
  const guest = await createContainer(t);
  for (const [path, reason] of [
    ['changed', /hash verification failed/],
    ['gone', /not found/],
  ]) {
    const result = await apply(await generate('bad.ign', '--source', `${SERVER}/${path}`), guest, { reject: false });
    t.match(result, { exitCode: 1, stdout: reason });
  }
});

t.test("a MachineConfig's download unit", async (t) => {
  const source = `${SERVER}/agent.gz?sig=a%2Fb$HOME&c=\\d[1]`;
  await generate('mc.yaml', '--source', source, '--mode', 'enforce', '--format', 'machineconfig', '--role', 'worker');
  writeFileSync(join(cwd, 'mc.ign'), JSON.stringify(parse(readFileSync(join(cwd, 'mc.yaml'), 'utf8')).spec.config));
  await validate(t, 'mc.ign');
  const provisioned = async (t) => {
    const guest = await createContainer(t);
    await apply('mc.ign', guest);
    await addWebServer(guest);
    return guest;
  };

  await t.test('brings the binary in time for the gate, and only once', async (t) => {
    const guest = await provisioned(t);
    await breakNode(guest);
    await guest.boot();
    await expectHeld(t, guest);
    await guest.run('chmod +x /usr/sbin/runc; rm /srv/www/agent.gz');
    await guest.reboot();
    await expectPassed(t, guest);
    t.equal(await guest.run(`systemctl show -P Result ${DOWNLOAD}`), 'success');
    t.notOk(await guest.succeeds("journalctl | grep -q 'ordering cycle'"));
  });

  await t.test('installs nothing that fails its hash, and the kubelet starts', async (t) => {
    const guest = await provisioned(t);
    await execa`cp ${cwd}/www/changed ${guest.root}/srv/www/agent.gz`;
    await guest.boot();
    await guest.waitForPod();
    t.match(
      await guest.run(`journalctl --sync; journalctl --priority err --identifier kubelet-preflight-download`),
      'does not match its SHA-512',
    );
    t.notMatch(await guest.run('ls /usr/local/bin'), 'preflight');
  });

  await t.test('lets the boot and the kubelet go on while its server is silent', async (t) => {
    const guest = await provisioned(t);
    await execa`sed -i ${'s|^Type=.*||; s|^ExecStart=.*|ExecStart=/usr/bin/socat -u TCP-LISTEN:8099,bind=127.0.0.1,fork /dev/null|'} ${guest.root}/etc/systemd/system/www.service`;
    await guest.boot();
    await guest.waitForPod();
    t.equal(
      await guest.run(`systemctl show -P SubState ${DOWNLOAD}; systemctl show -P RuntimeMaxUSec ${DOWNLOAD}`),
      'running\n10min',
    );
    t.ok(
      await guest.succeeds(`grep -qzxF ${`'URL=${source}'`} /proc/$(systemctl show -P MainPID ${DOWNLOAD})/environ`),
      'the URL arrives as typed',
    );
  });
});
