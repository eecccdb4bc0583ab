// Real OSTree takes a bootstrap host from its boot image to the release's, as the pivot does through rpm-ostree.
import { execa } from 'execa';
import t from 'tap';
import { BAD_FLAG, IS_HELD, MEND_FLAG } from './gate/node.ts';
import { builtAgent } from './harness/index.ts';
import { OstreeContainer } from './harness/ostree.ts';

const IMAGE = `quay.io/openshift/okd-content@sha256:${'c'.repeat(64)}`;
const ORIGIN = `[origin]\nrefspec=release\ncustom-url=pivot://${IMAGE}\n`;
const DEPLOY = 'ostree admin deploy --origin-file /etc/release.origin release';
const ONLY = ['--only', 'release-pivot'];

const onDisk = async (...args) => (await execa(builtAgent(), args, { reject: false })).stdout;

for (const composefs of [false, true]) {
  t.test(`the pivot and the gate, ${composefs ? 'with' : 'without'} composefs`, async (t) => {
    const guest = await OstreeContainer.deploy();
    t.teardown(() => guest.destroy());
    const boot = { kernelArgs: composefs ? [] : ['ostree.prepare-root.composefs=0'] };
    const pivot = async () => (await guest.report(...ONLY)).checks[0];
    const waiting = { status: 'fail', findings: [{ observed: /^awaiting reboot/ }] };
    const done = { status: 'pass', summary: /has booted the release's OS image/ };

    t.match(await onDisk('install', '--root', guest.root, '--mode', 'enforce'), /deployment .* which boots by default/);
    await guest.boot(boot);
    t.equal(await guest.run('findmnt --noheadings --output FSTYPE /'), composefs ? 'overlay' : 'tmpfs');
    t.match(await guest.run('kubelet-preflight install'), /^unchanged: /, 'the host boots with all that was installed');

    await guest.write('/etc/release.origin', ORIGIN);
    await guest.write('/usr/local/bin/release-image-download.sh', '#!/bin/sh\n# .pivot-done\n', 0o755);
    await guest.write(
      '/etc/systemd/system/release-image.service',
      '[Service]\nType=oneshot\nExecStart=/usr/local/bin/release-image-download.sh\n',
    );
    await guest.run('systemctl daemon-reload');
    t.match(await pivot(), { status: 'fail', summary: /pending/ }, 'pending');

    await guest.run(`${DEPLOY}; ! test -e "$(grep -oP 'ostree=\\K\\S+' /proc/cmdline)"`);
    t.match(await pivot(), waiting, "deployed, which takes the kernel's link away");
    await guest.run('ostree admin set-default 1');
    t.match(await pivot(), { summary: /pending/ }, 'deployed, but a reboot would not bring it');

    await guest.run(`ostree admin undeploy 1; ${DEPLOY} --stage`);
    t.match(await pivot(), waiting, 'staged');

    await guest.shutdown();
    t.match(JSON.parse(await onDisk('--root', guest.root, '--format', 'json', ...ONLY)).checks[0], done, 'off');
    await guest.boot(boot);
    t.match(await pivot(), done, 'rebooted');
    await guest.run('ostree admin undeploy 1');
    t.match(await pivot(), done, 'rollback removed');

    await guest.run(`${BAD_FLAG}; systemctl start --no-block kubelet`);
    await guest.until(IS_HELD);
    t.pass('the gate has outlived the pivot, and holds a kubelet that cannot start');
    await guest.run(`${MEND_FLAG}; systemctl restart kubelet`);
    await guest.waitForPod();
  });
}
