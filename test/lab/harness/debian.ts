import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { cached, digest } from './cache.ts';

const SUITE = 'bookworm';

/** A plain Debian root with the guest's packages. */
export async function debianRoot(): Promise<string> {
  const packages = (await readFile(join(import.meta.dirname, 'guest-packages.txt'), 'utf8')).trim().split('\n');
  return cached(`debian-${digest(SUITE, ...packages)}`, async (dir) => {
    const options = ['--quiet', '--mode=root', '--variant=apt', `--include=${packages}`, ...(await aptOptions())];
    await execa('mmdebstrap', [...options, SUITE, dir, '-'], { input: await aptSources() });
  });
}

/** The guest's suites, from whichever Debian mirrors this machine uses. */
async function aptSources(): Promise<string> {
  const format = 'deb $(REPO_URI) $(CODENAME) main';
  const { stdout } = await execa('apt-get', ['indextargets', '--format', format, 'Origin: Debian'], { lines: true });
  if (stdout.length === 0) throw new Error("THE LAB CANNOT RUN: apt knows no Debian mirror. Run 'apt-get update'.");
  return [...new Set(stdout.map((line) => line.replace(/\/ [a-z]+/, `/ ${SUITE}`)))].join('\n');
}

async function aptOptions(): Promise<string[]> {
  const { stdout } = await execa('apt-config', ['dump'], { lines: true });
  return stdout.filter((line) => /^Acquire::(?:https?::|Check-)/.test(line)).map((line) => `--aptopt=${line}`);
}

/** Packages of a newer suite, with their libraries. They are only unpacked, so none of their scripts can fail. */
export function unpackedWithLibraries(suite: string, packages: string[]): Promise<string> {
  return cached(`unpacked-${digest(suite, ...packages)}`, async (dir) => {
    const targets = ['indextargets', '--format', '$(REPO_URI)', 'Origin: Debian', 'Label: Debian'];
    const [mirror] = (await execa('apt-get', targets, { lines: true })).stdout;
    const source = `deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} ${suite} main`;
    const options = ['--quiet', '--variant=extract', `--include=${packages}`, ...(await aptOptions())];
    await execa('mmdebstrap', [...options, suite, dir, source]);
  });
}
