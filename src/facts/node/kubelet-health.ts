import { exists } from '../../host/host.ts';
import { type Health, healthz } from '../../host/probes/healthz.ts';
import { storedLastError } from '../../host/probes/last-error.ts';
import { NotApplicable } from '../../model/errors.ts';
import { type Fact, optional } from '../fact.ts';
import { kubeletInstalled, kubeletUnit } from '../kubelet/launch.ts';
import { hasCrashed, type Run, runOf } from '../kubelet/running.ts';
import { loadableSettings } from '../kubelet/settings.ts';
import { stage } from '../kubelet/stage.ts';
import { addressesLike, canonicalAddress, isLoopback, isV6, isWildcard } from '../system/addresses.ts';

const HELD_BY_GATE = '/run/kubelet-preflight/held';

export interface KubeletHealth {
  run: Run;
  /** kubeadm has yet to write its config, so an exit is no fault. */
  awaitsConfig?: boolean;
  /** Absent when the kubelet does not run, or has no such endpoint. */
  endpoint?: { url: string; health: Health };
  /** From an older snapshot, for a kubelet that has exited. */
  lastError?: string;
}

export const kubeletHealth: Fact<KubeletHealth> = async ({ host, get }) => {
  await get(kubeletInstalled);
  const unit = await get(kubeletUnit);
  const run = await get(runOf(unit));
  if (!run.since) {
    if ((await get(optional(stage))) === 'not-joined')
      throw new NotApplicable('the kubelet cannot run until the node has joined');
    if ((await get(optional(loadableSettings)))?.awaited) return { run, awaitsConfig: true };
    if (exists(host, HELD_BY_GATE)) throw new NotApplicable('the gate holds the kubelet');
    const line = hasCrashed(run) ? await get(optional(() => host.probe(storedLastError, unit))) : undefined;
    return { run, lastError: line ?? undefined };
  }
  // The config on disk may be broken by now, and the running kubelet is worth asking all the same.
  const kubelet = await get(loadableSettings);
  const port = kubelet.get<number>('healthzPort').value;
  const bound = canonicalAddress(kubelet.get<string>('healthzBindAddress').value);
  if (!port || !bound) return { run };
  const address = isWildcard(bound) ? '127.0.0.1' : bound;
  if (!isLoopback(address) && !(await get(addressesLike(address))).includes(address)) return { run };
  const url = `http://${isV6(address) ? `[${address}]` : address}:${port}/healthz`;
  return { run, endpoint: { url, health: await host.probe(healthz, { address, port }) } };
};
