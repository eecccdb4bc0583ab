import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { execa } from 'execa';
import { Guest, quote } from './guest.ts';
import { type ImageVariant, vmImage } from './image.ts';
import { Sandbox } from './sandbox.ts';

// no_timer_check: on a busy machine the kernel takes the emulated timer for broken, and hangs.
const KERNEL_ARGS = [
  'no_timer_check',
  'root=/dev/vda',
  'rw',
  'console=ttyS0',
  'quiet',
  'net.ifnames=0',
  'mitigations=off',
];
const SSH_OPTIONS = [
  'BatchMode=yes',
  'StrictHostKeyChecking=no',
  'UserKnownHostsFile=/dev/null',
  'LogLevel=ERROR',
  'ConnectTimeout=20',
  'Ciphers=chacha20-poly1305@openssh.com',
  // A handshake takes seconds on an emulated processor.
  'ControlMaster=auto',
  'ControlPersist=600',
];

/** The slow guest: an emulated machine with its own kernel, cgroups and swap. It keeps two cores busy. */
export class Vm extends Guest {
  #image = '';
  #port = 0;
  readonly #disks: string[] = [];

  static async create(variant?: ImageVariant): Promise<Vm> {
    const image = await vmImage(variant);
    const vm = new Vm(await Sandbox.create());
    vm.#image = image;
    try {
      await execa`qemu-img create -q -f qcow2 -F raw -b ${image}/disk.img ${vm.sandbox.dir}/disk.qcow2`;
    } catch (cause) {
      await vm.destroy();
      throw new Error(`THE LAB CANNOT RUN: ${cause}`);
    }
    return vm;
  }

  /** From the next boot on, a disk with a copy of `directory`: /dev/vdb, and so on. Much faster than `put`. */
  async attach(directory: string): Promise<void> {
    const disk = `${this.sandbox.dir}/disk-${this.#disks.length}.img`;
    await execa`mke2fs -q -t ext4 -d ${directory} ${disk} 1G`;
    this.#disks.push(disk);
  }

  /** An emulated processor is some twenty times slower, so the agent gets time-outs to match. */
  override async installAgent(path?: string): Promise<void> {
    await super.installAgent(path);
    await this.write('/etc/kubelet-preflight/config.yaml', 'timeouts:\n  check: 90s\n  run: 100s\n');
  }

  protected override async powerOn(kernelArgs: string[]): Promise<void> {
    this.#port = await freePort();
    // restrict=on: the guest reaches nothing, not even this machine.
    const network = `user,id=net,restrict=on,ipv6=off,net=192.0.2.0/24,hostfwd=tcp:127.0.0.1:${this.#port}-192.0.2.15:22`;
    this.sandbox.start([
      'qemu-system-x86_64',
      ...[
        '-accel',
        'tcg,thread=multi',
        '-smp',
        '2',
        '-m',
        '3072',
        '-nodefaults',
        '-display',
        'none',
        '-serial',
        'stdio',
      ],
      ...['-kernel', `${this.#image}/kernel`, '-initrd', `${this.#image}/initrd`],
      ...['-append', [...KERNEL_ARGS, ...kernelArgs].join(' ')],
      ...['-drive', `file=${this.sandbox.dir}/disk.qcow2,if=virtio,cache=unsafe`, '-device', 'virtio-rng-pci'],
      ...this.#disks.flatMap((disk) => ['-drive', `file=${disk},format=raw,if=virtio,cache=unsafe`]),
      ...['-netdev', network, '-device', 'virtio-net-pci,netdev=net,romfile='],
    ]);
  }

  protected override inside(argv: string[]): [string, ...string[]] {
    const options = [...SSH_OPTIONS, `ControlPath=${this.sandbox.dir}/ssh-%p`].flatMap((option) => ['-o', option]);
    const target = ['-i', `${this.#image}/key`, '-p', `${this.#port}`, 'root@127.0.0.1'];
    return ['ssh', '-F', '/dev/null', ...options, ...target, ...argv.map(quote)];
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
