// OKD's units are stand-ins with the real ones' names and ordering. systemd and the kubelet are real.
import t from 'tap';
import { BREAK_RUNC, CONFIG, gatedNode, gateReport, journal, MEND_RUNC, MOTD, property, wasStarted } from './node.ts';

t.jobs = 3;

const oneshot = (ordering, command = '/bin/true') =>
  `[Unit]\n${ordering}\n[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=${command}\n`;
const ONLINE = 'Wants=network-online.target\nAfter=network-online.target';
const PULL = `/bin/sh -c 'until [ -e /run/registry-answers ]; do sleep 0.2; done'`;
const PIVOT = `/bin/sh -c 'sleep 1; mv /root/kubelet /usr/local/bin/kubelet'`;

const ERAS = {
  'a bootstrap host that pivots': {
    pull: 'release-image',
    // This kubelet does not wait for the pivot, so neither does the gate.
    awaited: 'release-image',
    kubeletOrdering: 'Wants=release-image.service\nAfter=release-image.service',
    units: {
      'release-image.service': oneshot(ONLINE, PULL),
      'release-image-pivot.service': oneshot(
        'Wants=release-image.service\nAfter=release-image.service\nBefore=bootkube.service',
        PIVOT,
      ),
      'crio-configure.service': oneshot(
        'Requires=release-image.service release-image-pivot.service\nAfter=release-image.service\nBefore=containerd.service',
      ),
      'bootkube.service': oneshot(
        'Requires=crio-configure.service\nWants=kubelet.service\nAfter=kubelet.service crio-configure.service',
      ),
      'multi-user.target.d/okd.conf': '[Unit]\nWants=bootkube.service\n',
    },
  },
  'a bootstrap host that overlays the node image': {
    pull: 'node-image-pull',
    awaited: 'node-image-overlay',
    kubeletOrdering: 'After=node-image-overlay.service',
    units: {
      'node-image-pull.service': oneshot('Requires=network.target\nAfter=network.target', PULL),
      'node-image-overlay.service': oneshot('Requires=node-image-pull.service\nAfter=node-image-pull.service', PIVOT),
      'multi-user.target.d/okd.conf': '[Unit]\nWants=node-image-overlay.service\n',
    },
  },
  'a worker': {
    pull: 'machine-config-daemon-pull',
    awaited: 'machine-config-daemon-firstboot',
    kubeletOrdering: 'Requires=kubelet-dependencies.target\nAfter=kubelet-dependencies.target',
    units: {
      'machine-config-daemon-pull.service': oneshot(ONLINE, PULL),
      'machine-config-daemon-firstboot.service': oneshot(
        'Requires=machine-config-daemon-pull.service\nAfter=machine-config-daemon-pull.service\nBefore=kubelet-dependencies.target',
        PIVOT,
      ),
      'kubelet-dependencies.target': `[Unit]\n${ONLINE}\nRequires=machine-config-daemon-firstboot.service\nBefore=containerd.service\n`,
    },
  },
};

for (const [era, { pull, awaited, kubeletOrdering, units }] of Object.entries(ERAS)) {
  t.test(`on ${era}, advice comes before the pull and the gate after what the kubelet waits for`, async (t) => {
    const guest = await gatedNode(t, 'enforce');
    const moment = async (unit, name) => Number(await property(guest, `${name}TimestampMonotonic`, unit));
    const notify = `[Unit]\n${kubeletOrdering}\n[Service]\nType=notify\nNotifyAccess=all\n`;
    for (const [name, text] of Object.entries({ ...units, 'kubelet.service.d/10-okd.conf': notify }))
      await guest.write(`/etc/systemd/system/${name}`, text);
    // Only now does the guest look like OKD, and get the links for the early run.
    await guest.run('kubelet-preflight install');
    await guest.write(CONFIG, 'mode: enforce\napi_server: https://api-int.lab.test:6443\n');
    await guest.run('mv /usr/local/bin/kubelet /root/kubelet; systemctl enable kubelet');

    await guest.reboot({ until: `systemctl show --property=SubState ${pull} | grep =start` });
    t.match(await guest.run(`cat ${MOTD}`), /before the release image was pulled.*\n {2}fail.api-dns/);
    t.match((await gateReport(guest)).gate, { occasion: 'early', held: false });
    t.notOk(await wasStarted(guest));
    await guest.until('systemctl is-active ssh');

    await guest.run('echo 192.0.2.15 api-int.lab.test >> /etc/hosts; touch /run/registry-answers');
    await guest.until('systemctl is-active kubelet');
    await guest.waitForPod();
    t.ok((await moment('kubelet-preflight', 'ExecMainStart')) > (await moment(awaited, 'ExecMainExit')));
    t.notMatch(JSON.stringify(await journal(guest, '_PID=1')), /ordering cycle|Unknown key/i);

    await guest.run(`${BREAK_RUNC}; systemctl stop kubelet containerd; lab-kill-pods; systemctl start containerd`);
    t.notOk(await guest.succeeds('systemctl start kubelet'));
    t.match((await gateReport(guest)).gate, { held: true }, 'a Type=notify kubelet is held');
    await guest.run(MEND_RUNC);
    await guest.until('systemctl is-active kubelet');
  });
}
