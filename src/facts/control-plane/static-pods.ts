import { posix } from 'node:path';
import { type Digest, exists, type Host, ifCaptured } from '../../host/host.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { type Fact, optional } from '../fact.ts';
import { type KubeletSettings, kubeletSettings } from '../kubelet/settings.ts';
import { stage } from '../kubelet/stage.ts';
import type { Component } from './components.ts';
import { type Container, type Manifest, manifestFile, type Pod, type PodFlag } from './manifest.ts';

export type ManifestFile = Manifest & { path: string; modified: number };

export interface StaticPods {
  kubelet: KubeletSettings;
  /** staticPodPath, if it is set. */
  directory?: string;
  /** In the order in which the kubelet reads them. */
  files: ManifestFile[];
  /** Those that it runs: of several with one name, the last. */
  pods: Pod[];
}

export const podKey = ({ namespace, name }: Pod): string => `${namespace}/${name}`;

/** The kubelet reads every file whose name does not start with a dot, whatever its ending. */
export function manifestsIn(host: Host, directory: string): ManifestFile[] {
  const names = ifCaptured(() => (host.stat(directory).type === 'file' ? [''] : host.list(directory))) ?? [];
  if (names.length > LIMITS.staticPods) throw new CannotLook(`${directory} has more than ${LIMITS.staticPods} files`);
  return names
    .filter((name) => !name.startsWith('.'))
    .map((name) => posix.join(directory, name))
    .flatMap((path) => {
      const entry = host.stat(path);
      return entry.type === 'file' ? [{ ...host.digest(manifestFile, path), path, modified: entry.modified }] : [];
    });
}

export const staticPods: Fact<StaticPods> = async ({ host, get }) => {
  const kubelet = await get(kubeletSettings);
  if ((await get(optional(stage))) === 'not-joined')
    throw new NotApplicable('the node has not joined, or is being reset');
  const written = kubelet.get<string | undefined>('staticPodPath').value;
  const directory = written ? posix.resolve(kubelet.launch.workingDirectory, written) : undefined;
  const files = directory ? manifestsIn(host, directory) : [];
  const pods = new Map(files.flatMap(({ pod }) => (pod ? [[podKey(pod), pod] as const] : [])));
  return { kubelet, directory, files, pods: [...pods.values()] };
};

export interface Server {
  component: Component;
  pod: Pod;
  container: Container;
}

export const flagOf = ({ container }: Server, name: string): PodFlag | undefined =>
  container.flags.find((flag) => flag.name === name);

export function serversOf(pods: readonly Pod[]): Server[] {
  return pods.flatMap((pod) =>
    pod.containers.flatMap((container) =>
      container.component ? [{ component: container.component, pod, container }] : [],
    ),
  );
}

/** The parts of the control plane that this kubelet runs. */
export const servers: Fact<Server[]> = async ({ get }) => {
  const { pods, kubelet } = await get(staticPods);
  if (kubelet.layout === 'okd') throw new NotApplicable("OKD's operators look after its control plane");
  const found = serversOf(pods);
  if (found.length === 0) throw new NotApplicable('no static pod is part of a control plane');
  return found;
};

const existsAgain: Digest<string, boolean> = { id: 'exists-again', compute: exists };

/** Ask this after the look at a pod's files: `kubeadm reset` deletes the manifests, and a moment later all else. */
export function isStillThere(host: Host, { path }: Pod): boolean {
  return host.digest(existsAgain, path);
}

const WRITING_MS = 2000;

/** Installers write files in place, so one may be empty, or lack its partner, for a moment. */
export function isBeingWritten(host: Host, modified: number): boolean {
  return host.live && Math.abs(host.now().getTime() - modified) < WRITING_MS;
}

export function isSettled(host: Host, path: string | undefined): path is string {
  const entry = path === undefined ? undefined : ifCaptured(() => host.stat(path));
  return entry?.type === 'file' && !isBeingWritten(host, entry.modified);
}
