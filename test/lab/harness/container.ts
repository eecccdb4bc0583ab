import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { AGENT, builtAgent, Guest } from './guest.ts';
import { guestRoot } from './image.ts';
import { DEFAULT_KUBELET, type KubeletVersion } from './kubelets.ts';
import { defaultPlatform, type Platform } from './platforms.ts';
import { poll } from './poll.ts';
import { Sandbox } from './sandbox.ts';

export interface ContainerOptions {
  kubelet?: KubeletVersion;
  platform?: Platform;
  /** Shows this machine's cgroup v1 controllers, read-only. kubeadm's preflight insists on seeing some. */
  cgroupV1?: boolean;
}

/** The fast guest: systemd-nspawn on an overlay. It has no cgroup controllers, and no swap of its own. */
export class Container extends Guest {
  /** The guest's root folder on this machine. Change it only while the guest is off. */
  readonly root = join(this.sandbox.dir, 'root');
  #cgroupV1 = false;
  #init = '';

  static async create({
    kubelet = DEFAULT_KUBELET,
    platform = defaultPlatform(),
    cgroupV1 = false,
  }: ContainerOptions = {}): Promise<Container> {
    const image = await guestRoot(platform);
    const container = new Container(await Sandbox.create());
    container.#cgroupV1 = cgroupV1;
    try {
      await container.#mount(image);
      await execa`chroot ${container.root} /usr/local/sbin/lab-node ${kubelet} container`;
    } catch (cause) {
      await container.destroy();
      throw new Error(`THE LAB CANNOT RUN: ${cause}`);
    }
    return container;
  }

  /** The process id of the guest's systemd, on this machine. */
  get pid(): string {
    return this.#init;
  }

  /** Put this before a command of this machine to run it in the guest's network. */
  get inNetwork(): [string, ...string[]] {
    return ['nsenter', '--target', this.#init, '--net'];
  }

  override async installAgent(path = AGENT): Promise<void> {
    await (this.sandbox.running ? super.installAgent(path) : cp(builtAgent(), join(this.root, path)));
  }

  protected override async powerOn(kernelArgs: string[]): Promise<void> {
    const options = [
      ...['--quiet', '--boot', '--machine', this.sandbox.name, '--hostname=node1'],
      ...['--register=no', '--keep-unit', '--private-network', '--console=pipe'],
      ...['--resolv-conf=off', '--timezone=off', '--link-journal=no'],
      // runc loads its device filter with bpf().
      '--system-call-filter=bpf',
    ];
    const nspawn = this.sandbox.start(this.bootCommand(options, kernelArgs), {
      SYSTEMD_NSPAWN_UNIFIED_HIERARCHY: this.#cgroupV1 ? '0' : '1',
      SYSTEMD_NSPAWN_LOCK: '0',
    });
    await poll(60, async () => {
      this.#init = (await execa({ reject: false })`pgrep --parent ${nspawn} --exact systemd`).stdout;
      return this.#init || !this.sandbox.running;
    });
  }

  protected bootCommand(options: string[], kernelArgs: string[]): string[] {
    return ['systemd-nspawn', '--directory', this.root, ...options, '--', ...kernelArgs];
  }

  protected override inside(argv: string[]): [string, ...string[]] {
    // Once the guest is off, its process id may be another's.
    if (!this.sandbox.running || !this.#init) return ['sh', '-c', 'echo the guest is off >&2; exit 125'];
    // A session of its own, as a login or a unit has.
    return ['nsenter', '--target', this.#init, '--all', 'setsid', '--wait', ...argv];
  }

  async #mount(image: string): Promise<void> {
    const { dir } = this.sandbox;
    for (const folder of ['root', 'upper', 'work']) await mkdir(join(dir, folder));
    await execa`mount -t overlay -o volatile,lowerdir=${image},upperdir=${dir}/upper,workdir=${dir}/work lab ${this.root}`;
    // containerd's own overlays cannot stand on an overlay, so /var is a plain copy.
    await execa`cp --archive ${image}/var ${dir}/var`;
    await execa`mount --bind ${dir}/var ${this.root}/var`;
  }
}
