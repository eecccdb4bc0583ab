import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { cached, digest } from './cache.ts';
import { Container } from './container.ts';
import { unpackedWithLibraries } from './debian.ts';
import { guestRoot } from './image.ts';
import { Sandbox } from './sandbox.ts';

const SCRIPT = join(import.meta.dirname, 'host/ostree');
/** The first whose OSTree is built with composefs. */
const SUITE = 'forky';

export async function ostreeRepository(): Promise<string> {
  const [image, tools] = await Promise.all([guestRoot(), unpackedWithLibraries(SUITE, ['ostree', 'ostree-boot'])]);
  const name = `ostree-${digest(image, tools, await readFile(SCRIPT, 'utf8'))}`;
  return cached(name, (dir) => execa`${SCRIPT} commit ${dir} ${image} ${tools}`);
}

/**
 * A container that boots from a real OSTree sysroot, which is `root`. Its repository has the branches `stock`, which
 * is deployed and has no kubelet, and `release`, which has /usr/bin/kubelet.
 */
export class OstreeContainer extends Container {
  #built = '';

  static async deploy(): Promise<OstreeContainer> {
    const built = await ostreeRepository();
    const container = new OstreeContainer(await Sandbox.create());
    container.#built = built;
    try {
      await execa`${SCRIPT} deploy ${built} ${container.root}`;
    } catch (cause) {
      await container.destroy();
      throw new Error(`THE LAB CANNOT RUN: ${cause}`);
    }
    return container;
  }

  protected override bootCommand(options: string[], kernelArgs: string[]): string[] {
    return ['unshare', '--mount', SCRIPT, 'boot', this.#built, this.root, kernelArgs.join(' '), ...options];
  }
}
