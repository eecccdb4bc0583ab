import { execa } from 'execa';
import { bundleScript, PROJECT } from './bundle.ts';
import { modelledHost } from './modelled-host.ts';

const PLUGIN = { '/any-program': { text: '#!/bin/sh\necho fine\n', mode: '0755' } };

/** Between them these call most of what a check of a healthy node does. */
async function warmUps(): Promise<string[][]> {
  const tree = async (name: string): Promise<string[]> => (await modelledHost(`hosts/${name}`)).args;
  const [none, one] = [await modelledHost({}), await modelledHost({ files: PLUGIN })];
  return [
    [...(await tree('kubeadm-containerd-2.1')), '--format', 'json', '--checks-dir', none.root],
    [...(await tree('okd-worker-4.14')), '--checks-dir', none.root],
    [...(await tree('okd-bootstrap-4.12')), '--checks-dir', none.root],
    // No tree calls execa or systeminformation. A plugin does the one, and a look at this machine's memory the other.
    [...(await tree('kubeadm-containerd-1.7')), '--checks-dir', one.root],
    ['--only', 'host-resources', '--checks-dir', none.root],
  ];
}

/** Writes the bundle's code cache into `folder`, and returns its path. It fits only this version and architecture of Node. */
export async function warmCodeCache(node: string, wrapped: string, folder: string): Promise<string> {
  const [script, cache] = [`${folder}/warm-up.cjs`, `${folder}/cache`];
  await bundleScript(`${PROJECT}scripts/warm-up.ts`, script);
  for (const args of await warmUps())
    await execa(node, [script, ...args, '--config', '/dev/null'], {
      env: { BUNDLE: wrapped, CACHE: cache },
      extendEnv: false,
    });
  return cache;
}
