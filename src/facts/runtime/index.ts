import { containerdRuntime } from './containerd/index.ts';
import { crioRuntime } from './crio/index.ts';
import type { RuntimeKind } from './daemon.ts';
import { criDockerdRuntime, dockerRuntime } from './docker/index.ts';
import type { Runtime } from './runtime.ts';

/** Of several that are installed, the first is offered. Of several that an endpoint hints at, the last is meant. */
export const RUNTIMES: Readonly<Record<RuntimeKind, Runtime>> = {
  docker: dockerRuntime,
  containerd: containerdRuntime,
  crio: crioRuntime,
  'cri-dockerd': criDockerdRuntime,
};
