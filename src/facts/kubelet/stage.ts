import { posix } from 'node:path';
import { exists, ifCaptured } from '../../host/host.ts';
import type { Fact } from '../fact.ts';
import { layout, MODELLED_LAYOUTS } from '../installer/layout.ts';
import { flagValues } from '../syntax/argument.ts';
import { kubeletLaunch } from './launch.ts';

/**
 * `not-joined`: kubeadm has yet to write its files. `joining`: it has only a bootstrap kubeconfig.
 * `standalone`: it is given no kubeconfig. `bootstrap`: an OKD bootstrap host.
 */
export type Stage = 'no-kubelet' | 'unmodelled' | 'not-joined' | 'joining' | 'joined' | 'standalone' | 'bootstrap';

export const stage: Fact<Stage> = async ({ host, get }) => {
  const name = await get(layout);
  if (name === 'none') return 'no-kubelet';
  if (!MODELLED_LAYOUTS.includes(name)) return 'unmodelled';
  const seen = (path: string | undefined): boolean =>
    path !== undefined && Boolean(ifCaptured(() => exists(host, path)));
  if (seen('/usr/local/bin/bootkube.sh') || seen('/etc/systemd/system/bootkube.service')) return 'bootstrap';

  const { args, workingDirectory } = await get(kubeletLaunch);
  const pathOf = (flag: string): string | undefined => {
    const value = flagValues(args, flag).at(-1)?.value;
    return value ? posix.resolve(workingDirectory, value) : undefined;
  };
  const kubeconfig = pathOf('--kubeconfig');
  if (kubeconfig === undefined) return 'standalone';
  if (exists(host, kubeconfig)) return 'joined';
  if (seen(pathOf('--bootstrap-kubeconfig'))) return 'joining';
  // With neither kubeconfig, only what else is there tells a fresh node from one that lost them.
  const certificates = ifCaptured(() => host.list(pathOf('--cert-dir') ?? '/var/lib/kubelet/pki')) ?? [];
  if (certificates.some((file) => file.startsWith('kubelet-client'))) return 'joined';
  const kubeadmHasRun = seen(pathOf('--config')) && seen('/etc/kubernetes/pki/ca.crt');
  return name === 'kubespray' || (name === 'kubeadm' && !kubeadmHasRun) ? 'not-joined' : 'joined';
};
