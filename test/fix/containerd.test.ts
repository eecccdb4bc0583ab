// Several faults in containerd's one config file: the commands of one report must mend them all.
import t from 'tap';
import cgroupDriver from '../../checks/cgroup-driver.ts';
import optPath from '../../checks/containerd-opt-path.ts';
import runtimeConfig from '../../checks/runtime-config.ts';
import { applyCommands } from '../support/apply-fix.ts';
import { reportOnTree } from '../support/inspect.ts';
import { CRI, containerd1, containerd2, PROGRAM, TOML } from '../support/runtimes.ts';
import { writeCase } from '../support/tree.ts';

const OPT = '[plugins."io.containerd.internal.v1.opt"]';
const MISPLACED = { '/usr/sbin/runc': null, '/opt/x/bin/runc': PROGRAM };
const runc = (systemd) => [
  `[${CRI}.containerd.runtimes.runc]`,
  'runtime_type = "io.containerd.runc.v2"',
  `[${CRI}.containerd.runtimes.runc.options]`,
  `SystemdCgroup = ${systemd}`,
];
const config = (...lines) => ({ [TOML]: `${lines.flat().join('\n')}\n` });

const hosts = {
  'no version, and cgroupfs': containerd1(config(runc(false))),
  'no version, and runc misplaced': containerd1({ ...config(runc(true)), ...MISPLACED }),
  'only the version is missing': containerd1({ ...config(runc(true), OPT, 'path = "/opt/x"'), ...MISPLACED }),
  'a line is added above one that is replaced': containerd1({
    ...config('version = 2', OPT, runc(false)),
    ...MISPLACED,
  }),
  'a line is deleted above one that is replaced': containerd1(
    config(
      'version = 2',
      `[${CRI}]`,
      'systemd_cgroup = true',
      `[${CRI}.containerd]`,
      'snapshotter = "overlay2"',
      runc(true),
    ),
  ),
  'no config at all': containerd1({ [TOML]: null, ...MISPLACED }),
  "Docker's packaged config": containerd1({ ...config('disabled_plugins = ["cri"]'), ...MISPLACED }),
  'a byte order mark, and no version': containerd1({ [TOML]: `\ufeff${runc(false).join('\r\n')}`, ...MISPLACED }),
  'no version, on containerd 2': containerd2({ ...config(runc(false)), ...MISPLACED }),
};

for (const [title, spec] of Object.entries(hosts)) {
  t.test(title, async (t) => {
    const tree = await writeCase(spec);
    const findings = async () =>
      (await reportOnTree([runtimeConfig, optPath, cgroupDriver], tree)).checks.flatMap((check) => check.findings);
    const before = await findings();
    t.ok(before.some(({ status }) => status === 'fail'));
    const commands = before.flatMap((finding) => finding.commands ?? []);
    applyCommands(tree.root, commands);
    const left = (await findings()).filter(({ status }) => status !== 'pass');
    t.same(
      left.map(({ summary }) => summary),
      [],
      'nothing is left',
      { commands },
    );
  });
}
