import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

export const labDir = process.env.PREFLIGHT_LAB_DIR ?? '/var/tmp/kubelet-preflight-lab';

export function digest(...inputs: string[]): string {
  return createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 12);
}

/** Makes the folder `name` once for all checkouts on this machine. A half-made one never gets that name. */
export async function cached(name: string, make: (dir: string) => Promise<unknown>): Promise<string> {
  const dir = join(labDir, name);
  if (existsSync(dir)) return dir;
  await mkdir(labDir, { recursive: true, mode: 0o700 });
  await withLock(`${dir}.lock`, async () => {
    if (existsSync(dir)) return;
    console.error(`# lab: building ${name}`);
    const partial = `${dir}.partial`;
    await rm(partial, { recursive: true, force: true });
    await mkdir(partial);
    await make(partial);
    await rename(partial, dir);
  });
  return dir;
}

/** `cat` holds the lock until its input closes, so the lock also goes when this process is killed. */
async function withLock(file: string, work: () => Promise<void>): Promise<void> {
  const holder = execa('flock', [file, 'sh', '-c', 'echo held; cat']);
  await Promise.race([once(holder.stdout, 'data'), holder]);
  try {
    await work();
  } finally {
    holder.stdin.end();
    await holder;
  }
}
