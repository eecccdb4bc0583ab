// Several faults at once on a real node, and the report's run: lines pasted once, from top to bottom.
import t from 'tap';
import { bootContainer } from './harness/index.ts';

/** As a reader of the text report would copy them. */
function runLines(text) {
  return (text.match(/^ {2}run: .*(?:\n {3,}\S.*)*/gm) ?? []).flatMap((field) =>
    field.split('\n').map((line) => line.replace(/^ +(?:run: +)?/, '')),
  );
}

t.test('one paste mends two removed flags on one line and a misplaced runc', async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  await guest.run(`
    mkdir -p /opt/bin; mv /usr/sbin/runc /opt/bin/; rm /usr/bin/runc
    sed -i '1a [plugins."io.containerd.internal.v1.opt"]' /etc/containerd/config.toml
    echo 'KUBELET_EXTRA_ARGS="--network-plugin=cni --v=2 --logtostderr=true"' > /etc/default/kubelet
    systemctl restart containerd; systemctl start kubelet`);
  await guest.until('journalctl --unit kubelet --output cat | grep "unknown flag"');

  const failed = async () =>
    (await guest.report()).checks.filter(({ status }) => status === 'fail').map(({ id }) => id);
  t.same((await failed()).sort(), ['containerd-opt-path', 'kubelet-flags']);
  const commands = runLines((await guest.attempt('kubelet-preflight')).stdout);
  t.comment(commands.join('\n'));
  t.same(commands.slice(-2), ['systemctl restart containerd', 'systemctl restart kubelet']);
  t.same(commands, [...new Set(commands)], 'no command stands twice');

  await guest.run(commands.join('\n'));
  await guest.waitForPod();
  t.same(await failed(), [], 'the pod runs, and nothing fails');
  t.match(await guest.run('cat /etc/default/kubelet'), '--v=2', 'the sound flag stays');
});
