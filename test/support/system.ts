// Shorthands for the tests of the checks of the host itself.
import { resultOf } from './inspect.ts';

export const KUBEADM = 'kubeadm-containerd-1.7';
export const DROP_IN = '/etc/systemd/system/kubelet.service.d/20-site.conf';

export const config = (text) => ({ '/var/lib/kubelet/config.yaml': { append: `${text}\n` } });
export const flags = (text) => ({ '/etc/default/kubelet': `KUBELET_EXTRA_ARGS=${text}\n` });
export const kubelet = (version) => ({ assume: { kubelet: version } });

/** `judged(files, more)` runs the check on a healthy kubeadm worker with those changes. */
export const judging =
  (check) =>
  (files, more = {}) =>
    resultOf(check, { base: KUBEADM, files, ...more });

const STOPPED = {
  LoadState: 'loaded',
  ActiveState: 'inactive',
  Result: 'success',
  MainPID: 0,
  ExecMainStatus: 0,
  NRestarts: 0,
};
const UPTIME_MS = 86_400_000;

export const runningFor = (seconds, more = {}) => ({
  ActiveState: 'active',
  MainPID: 700,
  ExecMainStartTimestampMonotonic: (UPTIME_MS - seconds * 1000) * 1000,
  ...more,
});

/** Makes a host a live one, whose units are stopped unless `units` gives their properties. */
export function live(units = {}, probes = {}) {
  const block = (unit) =>
    Object.entries({ ...STOPPED, ...units[unit] })
      .map(([name, value]) => `${name}=${value}`)
      .join('\n');
  const program = ({ args }) => ({ exitCode: 0, stderr: '', stdout: args.slice(3).map(block).join('\n\n') });
  return { probes: { program, 'both-clocks': () => ({ wall: Date.now(), monotonic: UPTIME_MS }), ...probes } };
}
