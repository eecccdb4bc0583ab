// Changes to the modelled hosts that the tests of the runtime checks share.
import { applyCommands } from './apply-fix.ts';
import { reportOnTree, resultOf } from './inspect.ts';
import { writeCase } from './tree.ts';

export const TOML = '/etc/containerd/config.toml';
export const CRI = 'plugins."io.containerd.grpc.v1.cri"';
export const CRI_RUNTIME = 'plugins."io.containerd.cri.v1.runtime"';
export const KUBELET_CONFIG = '/var/lib/kubelet/config.yaml';
export const PROGRAM = { program: 'x86_64' };

const host = (base) => (files, assume) => ({ base, files, assume });
export const containerd1 = host('kubeadm-containerd-1.7');
export const containerd2 = host('kubeadm-containerd-2.1');
export const crio = host('kubeadm-crio');
export const docker = host('kubespray-docker');

export const appended = (...lines) => ({ [TOML]: { append: `${lines.join('\n')}\n` } });
export const replaced = (from, to, path = TOML) => ({ [path]: { replace: [[from, to]] } });
export const atTop = (line) => replaced('\n', `\n${line}\n`);
export const crioDropIn = (...lines) => ({ '/etc/crio/crio.conf.d/50-site.conf': `${lines.join('\n')}\n` });
export const daemonJson = (value) => ({
  '/etc/docker/daemon.json': typeof value === 'string' ? value : JSON.stringify(value, null, 2),
});
export const kubeletFlags = (flags) => ({ '/var/lib/kubelet/kubeadm-flags.env': `KUBELET_KUBEADM_ARGS="${flags}"\n` });
export const containerdDropIn = (...lines) => ({
  '/etc/systemd/system/containerd.service.d/site.conf': `[Service]\n${lines.join('\n')}\n`,
});
export const legacyDefault = (type) => appended(`[${CRI}.containerd.default_runtime]`, `runtime_type = "${type}"`);
export const NO_KUBEADM_DROP_IN = { '/usr/lib/systemd/system/kubelet.service.d': null };
export const NOT_JOINED = {
  [KUBELET_CONFIG]: null,
  '/var/lib/kubelet': null,
  '/var/lib/dpkg': { dir: true },
  '/etc/kubernetes/pki': null,
  '/etc/kubernetes/kubelet.conf': null,
};

/** One test for each row: a title, a host, and what the check's words must match. */
export function expectEach(t, check, status, rows) {
  for (const [title, [spec, words = /./]] of Object.entries(rows)) {
    t.test(`${status}: ${title}`, async (t) => {
      const result = await resultOf(check, spec);
      t.equal(result.status, status, result.summary);
      const said = result.findings
        .flatMap(({ summary, message, fix, alternatives = [], permanent }) => [
          summary,
          message,
          fix,
          ...alternatives,
          permanent,
        ])
        .join(' ');
      t.match(said, words);
      t.notMatch(said, /undefined|went wrong/);
    });
  }
}

/** Runs the commands of a check on the host's files, and gives the result of `judge` after that. */
export async function afterFix(check, spec, judge = check) {
  const tree = await writeCase(spec);
  const [{ findings }] = (await reportOnTree([check], tree)).checks;
  applyCommands(
    tree.root,
    findings.flatMap(({ commands = [] }) => commands),
  );
  return (await reportOnTree([judge], tree)).checks[0];
}
