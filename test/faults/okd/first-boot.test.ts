import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import bootImage from '../../../checks/boot-image.ts';
import releasePivot from '../../../checks/release-pivot.ts';
import { diagnoseLines } from '../../../src/diagnose/index.ts';
import { unitErrorIn } from '../../../src/host/probes/unit-errors.ts';
import { agent } from '../../support/agent.ts';
import { resultOf } from '../../support/inspect.ts';
import { systemd } from '../../support/okd.ts';
import { scratchFolder } from '../../support/tree.ts';

const UNIT = 'machine-config-daemon-firstboot';
const LIVE = { '/run/ostree-live': '' };
const failedTry = (error) =>
  `W0711 06:26:55.7 17 firstboot_complete_machineconfig.go:65] error: ${error}\n: exit status 1\nI0711 06:26:55.8 17 firstboot_complete_machineconfig.go:66] Sleeping 1 minute for retry\n`;
const WORK = 'I0711 06:27:55.1 17 update.go:9] Working\n'.repeat(10);

async function firstBoot(state, journal) {
  const probes = systemd({ [UNIT]: state }, { [UNIT]: unitErrorIn(journal, state === 'activating') });
  const files = { '/run/systemd/system': { dir: true } };
  return (await resultOf(releasePivot, { base: 'okd/firstboot-rebase-never-finished', files, probes })).findings[0];
}

t.test('the error of a first boot that starts over is named, during its next try too', async (t) => {
  const once = failedTry('failed to update kernel arguments');
  for (const journal of [once, once + WORK + once + WORK]) {
    t.match(await firstBoot('activating', journal), {
      cause: 'first-boot-update-fails',
      message: /failed to update kernel arguments : exit status 1/,
    });
  }
  t.match(await firstBoot('activating', once + WORK), { cause: 'pivot-not-done' }, 'one failure may have passed');
});

t.test("a known error gets its own cause, and no fix names the bootstrap's stamp", async (t) => {
  for (const state of ['activating', 'failed']) {
    for (const [error, cause] of [
      ['writing blob: no space left on device', 'disk-full'],
      ['error: Packages not found: kernel-rt', 'boot-image-package-conflict'],
      ['failed to parse MachineConfig', 'first-boot-update-fails'],
    ]) {
      const finding = await firstBoot(state, failedTry(error));
      t.equal(finding.cause, cause);
      t.notMatch(JSON.stringify(finding), /pivot-done|kubeadm/);
    }
  }
});

t.test("a node's log gets the first boot's cause, and not the bootstrap's", async (t) => {
  const line = `Jun 17 20:54:39 worker-0 systemd[1]: ${UNIT}.service: Failed with result 'exit-code'.`;
  t.match((await diagnoseLines([line], 'journal')).causes, [{ cause: 'first-boot-update-fails' }]);
});

t.test("an OKD kubelet's expired certificate gets oc, and not kubeadm", async (t) => {
  const said =
    'E0617 20:54:39.1 9 bootstrap.go:265] part of the existing bootstrap client certificate is expired: 2024-01-01';
  const log = join(scratchFolder(), 'kubelet.log');
  writeFileSync(log, `Jun 17 20:54:39 worker-0 kubenswrapper[9]: ${said}\n`);
  const { stdout } = await agent(['diagnose', log, '--format', 'json']);
  t.match(stdout, 'oc adm certificate approve');
  t.notMatch(stdout, 'kubeadm');
});

t.test('a live system is the cause where the host would have to rebase', async (t) => {
  for (const base of ['okd/firstboot-rebase-never-finished', 'okd-bootstrap-4.7-first-boot'])
    t.match((await resultOf(releasePivot, { base, files: LIVE })).findings, [{ cause: 'live-iso-booted' }]);
  const overlays = await resultOf(releasePivot, { base: 'okd-bootstrap-4.12-first-boot', files: LIVE });
  t.not(overlays.findings[0].cause, 'live-iso-booted');
});

t.test("an installer's live system is known, and warned of once a disk holds CoreOS", async (t) => {
  const agent = { ...LIVE, '/etc/assisted/rendezvous-host.env': 'NODE_ZERO_IP=192.0.2.10\n' };
  const on = (files) => resultOf(bootImage, { base: 'okd-coreos', files });
  t.match(await on(agent), { status: 'pass', summary: /agent-based/ });
  const disk = { '/dev/disk/by-label/boot': '', '/dev/disk/by-label/root': '' };
  t.match((await on({ ...agent, ...disk })).findings[0], { status: 'warn', cause: 'live-iso-over-installed-disk' });
  t.equal((await on({ ...LIVE, ...disk })).status, 'skip');
});
