// A lab node with the gate installed, and ways to break it and look at it.
import { AGENT, createContainer } from '../harness/index.ts';

export const CONFIG = '/etc/kubelet-preflight/config.yaml';
export const DROP_INS = '/etc/systemd/system/kubelet.service.d';
export const STATE = '/run/kubelet-preflight';
export const MOTD = '/run/motd.d/90_kubelet-preflight.motd';

/** The kubelet exits at once. */
export const BAD_FLAG = 'echo KUBELET_EXTRA_ARGS=--network-plugin=cni > /etc/default/kubelet';
export const MEND_FLAG = 'rm /etc/default/kubelet';
/** No pod starts, which the trial pod shows, so the very first start is held. */
export const BREAK_RUNC = 'chmod a-x /usr/sbin/runc';
export const MEND_RUNC = 'chmod a+x /usr/sbin/runc';

export const KUBELET_SERVES = 'curl --silent --fail --max-time 2 127.0.0.1:10248/healthz';
export const reportSays = (filter) => `jq --exit-status '${filter}' ${STATE}/report.json`;
export const KUBELET_RUNS = '[ "$(systemctl show --property=MainPID --value kubelet)" != 0 ]';
export const IS_HELD = `test -e ${STATE}/held && systemctl show --property=SubState kubelet | grep -E 'failed|auto-restart'`;

/** Succeeds if one and the same `systemctl status` shows a kubelet that waits to restart, and `pattern`. */
export const statusShows = (pattern) =>
  `systemctl status --full kubelet | tr '\\n' ' ' | grep -P '\\(auto-restart\\).*${pattern}'`;

export async function gatedNode(t, mode) {
  const guest = await createContainer(t);
  await guest.installAgent('/root/kubelet-preflight');
  await guest.boot();
  await guest.run(`/root/kubelet-preflight install --mode ${mode}; test -x ${AGENT}`);
  return guest;
}

export function property(guest, name, unit = 'kubelet') {
  return guest.run(`systemctl show --property=${name} --value ${unit}`);
}

/** Whether the kubelet's own program has been started since `since`, a value of this same property. */
export async function wasStarted(guest, since = '0') {
  return !['0', since].includes(await property(guest, 'ExecMainStartTimestampMonotonic'));
}

/** Starts the kubelet afresh, and says whether the gate let it. */
export async function letsStart(guest) {
  await guest.run('systemctl stop kubelet; systemctl reset-failed');
  const before = await property(guest, 'ExecMainStartTimestampMonotonic');
  await guest.attempt('systemctl start kubelet');
  return wasStarted(guest, before);
}

export async function gateReport(guest) {
  return JSON.parse(await guest.run(`cat ${STATE}/report.json`));
}

/** Entries of this boot, as `{ priority, message }`. */
export async function journal(guest, filter) {
  const lines = await guest.run(`journalctl --sync; journalctl --boot --all --output=json ${filter}`);
  return lines
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .map(({ PRIORITY, MESSAGE }) => ({ priority: Number(PRIORITY), message: MESSAGE }));
}

/**
 * Mends a held node and waits for the kubelet. Returns the seconds from the last refusal to the next attempt, by
 * systemd's own clock. The checks' own time is left out, as it depends on the load of this machine.
 */
export async function secondsToRetry(guest, mend) {
  await guest.run(mend);
  await guest.until(KUBELET_RUNS);
  const refused =
    await guest.run(`journalctl --sync; journalctl --boot _SYSTEMD_UNIT=kubelet.service --output short-monotonic |
    grep 'is held' | tail -n 1`);
  const retried = await property(guest, 'InactiveExitTimestampMonotonic', 'kubelet-preflight');
  return Number(retried) / 1e6 - Number(/[\d.]+/.exec(refused)[0]);
}
