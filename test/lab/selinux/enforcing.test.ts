// One boot for each policy, enforcing from the start. The agent arrives in each of the ways that it can.
import { copyFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { builtInChecks } from '../../../checks/index.ts';
import { baseNode } from '../../../scripts/base-node.ts';
import { makeRpm } from '../../../scripts/release/rpm.ts';
import { scratchFolder } from '../../support/tree.ts';
import { CONFIG, gateReport, reportSays, STATE } from '../gate/node.ts';
import { AGENT, builtAgent, Vm } from '../harness/index.ts';
import { COREOS_LIKE_POLICY, DEBIAN_POLICY } from './images.ts';

const LONG = { seconds: 600 };
const GATE = 'kubelet-preflight.service';

const payload = scratchFolder();
copyFileSync(builtAgent(), `${payload}/agent`);
const ignition = ['ignition', '--source', 'http://127.0.0.1:8099/agent', '--output'];
await execa(builtAgent(), [...ignition, `${payload}/files.ign`], { extendEnv: false });
await execa(builtAgent(), [...ignition, `${payload}/download.ign`, '--download-unit'], { extendEnv: false });
const release = { version: '1', revision: '1', maintainer: 'The lab', fast: true };
await makeRpm({ ...release, binary: builtAgent(), base: baseNode(process.execPath) }, scratchFolder(), payload);

const applyIgnition = (file) => `cd $(mktemp -d); for stage in fetch files; do
  IGNITION_CONFIG_FILE=/mnt/${file} ignition -platform file -stage $stage -root /sysroot \\
    -config-cache $PWD/cache -state-file $PWD/state -neednet $PWD/neednet -log-to-stdout > log || { grep CRITICAL log; exit 1; }
done; systemctl daemon-reload`;

const ROUTES = {
  Ignition: applyIgnition('files.ign'),
  'the download unit': `${applyIgnition('download.ign')}; systemctl start kubelet-preflight-download
    while systemctl --quiet is-active kubelet-preflight-download; do sleep 0.5; done`,
  // The guest's rpm leaves the binary with its directory's label, and the kubelet's is the one that needs the test.
  'the rpm': 'rpm --install --nodeps /mnt/*.rpm; restorecon /usr/bin/kubelet-preflight',
  // From a shell no unit is there to choose the option.
  install: 'NODE_OPTIONS=--jitless /mnt/agent install',
};

const REMOVE = `systemctl stop 'kubelet-preflight*'
  rm -rf ${STATE} /etc/kubelet-preflight ${AGENT} /usr/bin/kubelet-preflight
  find /etc/systemd /usr/lib/systemd/system -name '*kubelet-preflight*' ! -type d -delete`;

/** Says how its parent, the agent, runs. */
const PLUGIN = `#!/bin/sh
grep -qz NODE_OPTIONS=--jitless /proc/$PPID/environ && jit=without || jit=with
echo "$(cut -d: -f3 /proc/$PPID/attr/current | tr -d '\\0') $jit JIT" > ${STATE}/how`;

const SLOW = 'timeouts: { check: 400s, run: 400s }\n';
// Checks take long on an emulated processor, and one whole run for each policy is enough.
const NO_CHECKS = `${SLOW}skip: [${builtInChecks.map(({ id }) => id)}]\n`;

// The gate's own deadline is too short here. So its unit, with the same domain and sandbox, runs `check` instead.
const TRIAL = `printf '[Service]\\nExecStart=\\nExecStart=${AGENT} check --trial --format json --output ${STATE}/report.json\\n' \\
  > /run/systemd/system/${GATE}.d/trial.conf; systemctl daemon-reload`;

// An emulated processor needs longer. The lab keeps its kubelet where no policy expects a program.
const PREPARE = `mount /dev/vdb /mnt; busybox httpd -p 127.0.0.1:8099 -h /mnt
  mkdir /sysroot; mount --bind / /sysroot
  for units in kubelet kubelet-preflight kubelet-preflight-; do
    mkdir -p /run/systemd/system/$units.service.d
    printf '[Service]\\nTimeoutStartSec=300\\n' > /run/systemd/system/$units.service.d/slow.conf
  done
  chcon --reference=/usr/bin/containerd /opt/k8s/*/kubelet`;

/** Starts a unit, and says how the agent ran, and whether it came to a report. */
function outcomeOf(vm, unit) {
  return vm.run(
    `rm -f ${STATE}/{how,report.json}; systemctl start ${unit} || journalctl --unit 'kubelet-preflight*' --lines 20
    echo "$(cat ${STATE}/how)$(test -s ${STATE}/report.json && echo ', reported')"`,
    LONG,
  );
}

for (const [policy, image, how] of [
  ["Debian's policy", DEBIAN_POLICY, 'initrc_t without JIT'],
  ['rules like those of CoreOS', COREOS_LIKE_POLICY, 'kubelet_t with JIT'],
]) {
  t.test(policy, async (t) => {
    const vm = await Vm.create(image);
    t.teardown(() => vm.destroy());
    await vm.attach(payload);
    await vm.boot({ kernelArgs: ['security=selinux', 'enforcing=1', 'systemd.mask=serial-getty@ttyS0.service'] });
    t.equal(await vm.run('getenforce'), 'Enforcing');
    await vm.run(PREPARE);

    for (const [route, script] of Object.entries(ROUTES)) {
      await vm.run(`${REMOVE}\n${script}`, LONG);
      await vm.write('/etc/kubelet-preflight/checks.d/how', PLUGIN, 0o755);
      await vm.write(CONFIG, NO_CHECKS);
      t.equal(await outcomeOf(vm, GATE), `${how}, reported`, `the gate, after ${route}: ${how}`);
    }
    t.match(await outcomeOf(vm, 'kubelet-preflight-early'), /, reported$/, 'the early unit');
    t.equal(await outcomeOf(vm, 'kubelet-preflight-recheck'), `${how}, reported`, 'the recheck');

    await vm.write(CONFIG, SLOW);
    await vm.run(TRIAL);
    t.equal(await outcomeOf(vm, GATE), `${how}, reported`, 'all checks, and the trial pod');
    const { verdict, checks } = await gateReport(vm);
    t.match(
      checks.find(({ id }) => id === 'trial-pod'),
      { status: 'pass' },
      'the trial pod runs',
    );
    t.not(verdict, 'fail');

    await vm.write(CONFIG, NO_CHECKS);
    await vm.run(`rm ${STATE}/report.json /run/systemd/system/${GATE}.d/trial.conf; systemctl daemon-reload`);
    await vm.run('systemctl start kubelet', LONG);
    await vm.until(reportSays('.gate.occasion == "start" and .verdict != "fail"'), 600);
    await vm.until('! systemctl is-active kubelet-preflight-retry', 600);
    t.equal(
      await vm.run("systemctl list-units --failed --no-legend 'kubelet*'"),
      '',
      'the kubelet starts behind the gate, and no unit has failed',
    );
    t.same((await vm.run('dmesg')).match(/avc: +denied.*(?:kubelet-preflig|systemctl).*/g), null, 'nothing was denied');
  });
}
