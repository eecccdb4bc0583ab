// Real systemd and journald run a model of OKD 4.7's pivot, in which the download script pivots and keeps no record.
import t from 'tap';
import { bootContainer } from './harness/index.ts';

const SCRIPT = `#!/bin/bash
[ ! -f /opt/openshift/.pivot-done ] || exit 0
until [ -e /run/registry-is-up ]; do
  echo 'Error: unable to pull quay.io/openshift/okd: unauthorized: authentication required'
  sleep 0.3
done
touch /opt/openshift/.pivot-done
echo 'error: write /sysroot/ostree/repo: No space left on device'
exit 1
`;

t.test('follows a pivot that is pending, stuck, failed, hidden by its stamp, and done', async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  await guest.write('/usr/local/bin/release-image-download.sh', SCRIPT, 0o755);
  await guest.write(
    '/etc/systemd/system/release-image.service',
    '[Service]\nType=oneshot\nRemainAfterExit=true\nExecStart=/usr/local/bin/release-image-download.sh\n',
  );
  await guest.run(`mkdir -p /opt/openshift
    sed -i 's|^ExecStart=[^ ]*|ExecStart=/usr/bin/kubelet|' /etc/systemd/system/kubelet.service
    systemctl daemon-reload`);
  const pivot = async () => (await guest.report('--only', 'release-pivot')).checks[0];
  const logged = (words) => guest.until(`journalctl -u release-image | grep '${words}'`, 60);

  t.match(await pivot(), { status: 'fail', summary: /pending/, findings: [{ transient: true }] });

  await guest.run('systemctl start --no-block release-image');
  await logged('unauthorized');
  t.match(await pivot(), { summary: /stuck: the registry refuses the credentials/ });

  await guest.run('touch /run/registry-is-up');
  await guest.until('systemctl is-failed release-image', 60);
  await logged('No space left');
  t.match(await pivot(), { summary: /failed: the disk is full/, findings: [{ fix: /\.pivot-done/ }] });

  await guest.run('systemctl restart release-image');
  t.match(await pivot(), { summary: /stamp hides/, findings: [{ message: /\/usr\/bin\/kubelet.*disk is full/ }] });

  await guest.run('ln -s /usr/local/bin/kubelet /usr/bin/kubelet');
  t.match(await pivot(), { status: 'pass', summary: /^done/ });
});
