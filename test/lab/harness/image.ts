import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { cached, digest } from './cache.ts';
import { DEFAULT_KUBELET, KUBELET_VERSIONS, kubeletPrograms } from './kubelets.ts';
import { PLATFORMS, type Platform } from './platforms.ts';

const GUEST_FILES = join(import.meta.dirname, 'guest');
const HOST_PROGRAMS = ['flock', 'micromamba', 'mmdebstrap', 'nsenter', 'systemd-nspawn'];

const built: Partial<Record<Platform, Promise<string>>> = {};

/** The root folder that every guest of a platform starts from. Never write to it. */
export function guestRoot(platform: Platform = 'bookworm'): Promise<string> {
  built[platform] ??= buildRoot(platform);
  return built[platform];
}

/** Changes to the VM's files, made once. `name` must differ whenever they do. */
export interface ImageVariant {
  name: string;
  change(root: string): Promise<unknown>;
}

/** A folder with `disk.img`, `kernel`, `initrd` and `key`. */
export async function vmImage(variant?: ImageVariant): Promise<string> {
  const root = await guestRoot();
  return cached(`vm-${variant ? digest(root, variant.name) : digest(root)}`, async (dir) => {
    await execa`cp --archive ${root} ${dir}/root`;
    await execa`chroot ${dir}/root /usr/local/sbin/lab-node ${DEFAULT_KUBELET} vm`;
    await variant?.change(`${dir}/root`);
    await execa`mke2fs -q -t ext4 -d ${dir}/root ${dir}/disk.img 4G`;
    await execa`cp ${root}/vmlinuz ${dir}/kernel`;
    await execa`cp ${root}/initrd.img ${dir}/initrd`;
    await execa`cp ${root}/opt/lab/key ${dir}/key`;
    await execa`rm -rf ${dir}/root`;
  });
}

async function buildRoot(platform: Platform): Promise<string> {
  const obstacle = findObstacle();
  if (obstacle) throw new Error(`THE LAB CANNOT RUN: ${obstacle}. See docs/lab.md.`);
  const { debian, inputs, adapt } = await PLATFORMS[platform]();
  return cached(`root-${digest(debian, await guestFileSums(), ...KUBELET_VERSIONS, ...inputs)}`, async (dir) => {
    await execa`cp --archive ${debian}/. ${dir}`;
    await execa`cp --recursive ${GUEST_FILES}/. ${dir}`;
    await adapt?.(dir);
    for (const version of KUBELET_VERSIONS) {
      const bin = await kubeletPrograms(version);
      await execa`install -D --target-directory ${dir}/opt/k8s/${version} ${bin}/kubelet ${bin}/kubeadm`;
    }
    // containerd 2 loads none of its services unless the root is a mount point.
    const setUp = 'mount --bind "$0" "$0" && chroot "$0" /usr/local/sbin/lab-setup';
    await execa`unshare --net --mount --pid --fork sh -c ${setUp} ${dir}`;
  });
}

async function guestFileSums(): Promise<string> {
  const { stdout } = await execa({ cwd: GUEST_FILES, lines: true })`find . -type f -exec sha256sum {} +`;
  return stdout.sort().join();
}

function findObstacle(): string | undefined {
  if (process.platform !== 'linux' || process.arch !== 'x64') return 'it needs Linux on x86-64';
  if (process.getuid?.() !== 0) return 'it needs root';
  const folders = (process.env.PATH ?? '').split(':');
  const missing = HOST_PROGRAMS.filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
  return missing.length > 0 ? `not installed: ${missing.join(', ')}` : undefined;
}
