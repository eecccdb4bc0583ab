import { Container, type ContainerOptions } from './container.ts';
import { Vm } from './vm.ts';

export { cached, labDir } from './cache.ts';
export { AGENT, builtAgent, Guest, quote } from './guest.ts';
export { DEFAULT_KUBELET, KUBELET_VERSIONS, type KubeletVersion, kubeletPrograms } from './kubelets.ts';
export { poll } from './poll.ts';
export { Container, Vm };

interface Test {
  teardown(cleanUp: () => Promise<void>): void;
}

/** A container with the files of a healthy node, not yet booted. It goes when the test ends. */
export async function createContainer(t: Test, options?: ContainerOptions): Promise<Container> {
  const container = await Container.create(options);
  t.teardown(() => container.destroy());
  return container;
}

/** A booted container. containerd is enabled; the kubelet is installed, but neither enabled nor started. */
export async function bootContainer(t: Test, options?: ContainerOptions): Promise<Container> {
  const container = await createContainer(t, options);
  await container.boot();
  return container;
}

/** A booted VM, in the same state as `bootContainer` gives. */
export async function bootVm(t: Test): Promise<Vm> {
  const vm = await Vm.create();
  t.teardown(() => vm.destroy());
  await vm.boot();
  return vm;
}
