import { execa } from 'execa';
import { BUNDLE, bundleScript, PROJECT } from './bundle.ts';
import { modelledHost } from './modelled-host.ts';

/** Between them these call most of what a check of a healthy node does. */
const RUNS: readonly [host: string, ...args: string[]][] = [
  ['hosts/kubeadm-containerd-1.7'],
  ['hosts/kubeadm-containerd-2.1', '--format', 'json'],
  ['hosts/okd-worker-4.14'],
  ['hosts/okd-bootstrap-4.12'],
];

/** Writes the bundle's code cache into `folder`, and returns its path. It fits only this version and architecture of Node. */
export async function warmCodeCache(node: string, folder: string): Promise<string> {
  const [script, cache] = [`${folder}/warm-up.cjs`, `${folder}/cache`];
  await bundleScript(`${PROJECT}scripts/warm-up.ts`, script);
  for (const [host, ...args] of RUNS) {
    const isolated = ['--config', '/dev/null', '--checks-dir', (await modelledHost({})).root];
    const options = { env: { BUNDLE, CACHE: cache }, extendEnv: false };
    await execa(node, [script, ...(await modelledHost(host)).args, ...isolated, ...args], options);
  }
  return cache;
}
