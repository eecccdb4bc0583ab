// runtime-health and runtime-config against a real containerd, as it is broken and mended.
import t from 'tap';
import { bootContainer } from '../harness/index.ts';

t.test('follows a real containerd', async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  const judged = async () => {
    const { checks } = await guest.report('--only', 'runtime-health,runtime-config');
    return Object.fromEntries(checks.map((check) => [check.id.replace('runtime-', ''), check]));
  };
  const restart = async () => {
    await guest.run('systemctl reset-failed; systemctl restart containerd');
    await guest.until('ctr version', 60);
  };
  const untilHealthy = () => guest.until('kubelet-preflight --strict --only runtime-health', 60);

  await restart();
  await untilHealthy();
  t.match((await judged()).health, { status: 'pass', summary: /containerd 1\.6\.\S+ answers CRI v1 on/ });

  await guest.run(`sed -i '1a disabled_plugins = ["io.containerd.grpc.v1.cri"]' /etc/containerd/config.toml`);
  const beforeRestart = await judged();
  t.match(beforeRestart, {
    health: { status: 'pass' },
    config: { status: 'fail', findings: [{ message: 'at its next restart' }] },
  });

  await restart();
  const { health, config } = await judged();
  t.match(health, { status: 'skip', summary: /see runtime-config/ });
  t.notMatch(config.findings[0].message, 'at its next restart');

  const { commands } = config.findings[0];
  await guest.run(commands.slice(0, -1).join('\n'));
  t.match(await judged(), {
    health: { status: 'fail', summary: /without its CRI plugin/ },
    config: { status: 'pass' },
  });
  await guest.run(commands.at(-1));
  await untilHealthy();

  await guest.run('systemctl kill --kill-whom=main --signal=STOP containerd');
  t.match((await judged()).health, { status: 'fail', summary: /does not answer/ });
  await guest.run('systemctl kill --kill-whom=main --signal=CONT containerd; systemctl stop containerd');
  t.not((await judged()).health.status, 'fail', 'a stopped runtime is no failure');
});
