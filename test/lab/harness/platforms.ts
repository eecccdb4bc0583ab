import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { debianRoot, unpacked } from './debian.ts';

/** What a guest's root is made from, before the lab's own set-up. */
interface Base {
  debian: string;
  /** All else that the root depends on, for its name in the cache. */
  inputs: string[];
  adapt?(root: string): Promise<unknown>;
}

const ADAPT_TRIXIE = join(import.meta.dirname, 'host/adapt-trixie');

export const PLATFORMS = {
  bookworm: async (): Promise<Base> => ({ debian: await debianRoot('bookworm'), inputs: [] }),
  trixie: async (): Promise<Base> => {
    const [debian, containerd] = await Promise.all([
      debianRoot('trixie', ['linux-image-cloud-amd64', 'sosreport', 'hyperfine']),
      // No stable Debian has containerd 2, and conda-forge has no containerd.
      unpacked('forky', 'containerd'),
    ]);
    const inputs = [containerd, await readFile(ADAPT_TRIXIE, 'utf8')];
    return { debian, inputs, adapt: (root) => execa`${ADAPT_TRIXIE} ${root} ${containerd}` };
  },
};
export type Platform = keyof typeof PLATFORMS;

/** The platform of each container whose test names none. */
export function defaultPlatform(): Platform {
  const name = process.env.PREFLIGHT_LAB_PLATFORM || 'bookworm';
  if (Object.hasOwn(PLATFORMS, name)) return name as Platform;
  throw new Error(`THE LAB CANNOT RUN: PREFLIGHT_LAB_PLATFORM must be ${Object.keys(PLATFORMS).join(' or ')}.`);
}
