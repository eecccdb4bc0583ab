import { posix } from 'node:path';
import { type Digest, exists, ifCaptured, ifSeen } from '../../host/host.ts';
import { type Fact, optional } from '../fact.ts';
import { layout, MODELLED_LAYOUTS } from '../installer/layout.ts';
import { flagValues } from '../syntax/argument.ts';
import { processIds, processName } from '../system/processes.ts';
import { kubeletLaunch } from './launch.ts';

/**
 * `not-joined`: kubeadm has yet to write its files, or is removing them. `joining`: the kubelet has yet to get its
 * certificate. `standalone`: it is given no kubeconfig. `bootstrap`: an OKD bootstrap host.
 */
export type Stage = 'no-kubelet' | 'unmodelled' | 'not-joined' | 'joining' | 'joined' | 'standalone' | 'bootstrap';

const CURRENT_PAIR = 'kubelet-client-current.pem';

/** What a running kubeadm is doing. Its other arguments may hold a token. */
const kubeadmAtWork: Digest<undefined, string[]> = {
  id: 'kubeadm-at-work',
  compute: (files) =>
    processIds(files)
      .filter((pid) => processName(files, pid) === 'kubeadm')
      .map((pid) => ifSeen(() => files.read(`/proc/${pid}/cmdline`).text)?.split('\0') ?? [])
      .flatMap((words) => words.find((word) => ['init', 'join', 'reset'].includes(word)) ?? []),
};

/** The kubelet writes such a kubeconfig as it asks for its first certificate. */
const namesCurrentPair: Digest<string, boolean> = {
  id: 'names-current-pair',
  compute: (files, path) => files.read(path).text?.includes(CURRENT_PAIR) ?? false,
};

export const stage: Fact<Stage> = async ({ host, settings, get }) => {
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
  const [config, pki] = [pathOf('--config'), pathOf('--cert-dir') ?? '/var/lib/kubelet/pki'];
  const holds = (look: () => boolean): Promise<boolean | undefined> => get(optional(look));
  const byKubeadm = name === 'kubeadm' || name === 'kubespray';
  const [hasOwn, lacksConfig] = [exists(host, kubeconfig), await holds(() => !!config && !exists(host, config))];
  const hasBootstrap = !hasOwn && seen(pathOf('--bootstrap-kubeconfig'));

  // kubeadm writes and removes the kubelet's files one by one, and the config after the kubeconfigs.
  const work = (byKubeadm && host.live && (await get(optional(() => host.digest(kubeadmAtWork, undefined))))) || [];
  if (work.includes('reset') || (work.length > 0 && lacksConfig) || (work.includes('init') && !hasOwn))
    return 'not-joined';
  if (hasOwn) {
    const awaits = (): boolean => !exists(host, `${pki}/${CURRENT_PAIR}`) && host.digest(namesCurrentPair, kubeconfig);
    return (await holds(awaits)) ? 'joining' : 'joined';
  }
  if (settings.join) return 'not-joined';
  const certified = (): boolean =>
    (ifCaptured(() => host.list(pki)) ?? []).some((file) => file.startsWith('kubelet-client'));
  if (hasBootstrap) return byKubeadm && lacksConfig && !(await holds(certified)) ? 'not-joined' : 'joining';
  // With neither kubeconfig, only what else is there tells a fresh node from one that lost them.
  if (certified()) return 'joined';
  const kubeadmHasRun = seen(config) && seen('/etc/kubernetes/pki/ca.crt');
  return name === 'kubespray' || (name === 'kubeadm' && !kubeadmHasRun) ? 'not-joined' : 'joined';
};
