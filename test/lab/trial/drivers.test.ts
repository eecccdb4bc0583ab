// The trial's cgroup parent, against each containerd. The gate never lets the kubelet run here.
import t from 'tap';
import { gateReport, letsStart } from '../gate/node.ts';
import { bootContainer } from '../harness/index.ts';
import { SUITES, unpacked } from '../runtime/packages.ts';

/** A container has no cgroup controllers, so this runc makes cgroups and sets no limits in them. */
const RUNC = `#!/bin/bash
for word in "$@"; do
  if [ "$last" = --bundle ]; then
    spec=$(jq 'del(.linux.resources)' "$word/config.json"); echo "$spec" > "$word/config.json"
    jq -r .linux.cgroupsPath <<< "$spec" > /run/cgroups-path
  fi
  last=$word
done
exec /usr/sbin/runc "$@"
`;
const CGROUPS = "find /sys/fs/cgroup -name '*kubepods*'; systemctl list-units --no-legend 'kubepods*'";

for (const suite of SUITES) {
  t.test(`containerd of ${suite}`, async (t) => {
    const guest = await bootContainer(t, { kubelet: '1.30.3' });
    await guest.installAgent();
    const bin = `${await unpacked(suite, 'containerd')}/usr/bin`;
    await guest.run('systemctl stop containerd; sed -i /disable_cgroup/d /etc/containerd/config.toml');
    for (const name of ['containerd', 'containerd-shim-runc-v2']) await guest.put(`${bin}/${name}`, `/usr/bin/${name}`);
    await guest.write('/usr/local/sbin/runc', RUNC, 0o755);
    await guest.write('/etc/kubelet-preflight/config.yaml', 'mode: enforce\ntimeouts: { check: 120s, run: 120s }\n');

    async function trial(kubelet, runtime) {
      await guest.run(`sed -i '/^cgroupsPerQOS/d; s/^cgroupDriver:.*/cgroupDriver: ${kubelet}/' /var/lib/kubelet/config.yaml
        sed -i 's/SystemdCgroup = .*/SystemdCgroup = ${runtime === 'systemd'}/' /etc/containerd/config.toml
        systemctl reset-failed; systemctl restart containerd`);
      const { checks } = await guest.report('--trial', '--only', 'cgroup-driver');
      t.equal(await guest.run(CGROUPS), '', 'no cgroup is left');
      return checks.map(({ findings: [first] }) => first);
    }
    const passes = [{ status: 'pass' }, { status: 'pass' }];
    const confirmed = (text) => ({ status: 'fail', basis: 'both', evidence: { 2: { text } } });

    t.match(await trial('systemd', 'systemd'), passes);
    t.match(await guest.run('cat /run/cgroups-path'), /^kubepods-besteffort-pod\w+\.slice:cri-containerd:/);
    t.match(await trial('cgroupfs', 'cgroupfs'), passes);
    t.match(await guest.run('cat /run/cgroups-path'), /^\/kubepods\/besteffort\/pod/);
    t.match(await trial('cgroupfs', 'systemd'), [confirmed(/expected cgroupsPath/), { status: 'skip' }]);
    t.match(await trial('systemd', 'cgroupfs'), [confirmed(/answers that it uses cgroupfs/), { status: 'pass' }]);

    await guest.run('kubelet-preflight install');
    for (const [kubelet, runtime] of [
      ['systemd', 'cgroupfs'],
      ['cgroupfs', 'systemd'],
    ]) {
      await trial(kubelet, runtime);
      t.notOk(await letsStart(guest), `the gate holds a kubelet on ${kubelet} over a runtime on ${runtime}`);
      const { gate } = await gateReport(guest);
      t.ok(gate.held && gate.holdingChecks.includes('cgroup-driver'), 'for the driver', { gate });
      await guest.run('systemctl stop kubelet');
    }
  });
}
