import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { cached, digest } from './cache.ts';

const SIGNED = '[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]';

/** A plain Debian root with the guest's packages. */
export async function debianRoot(suite: string, without: readonly string[] = []): Promise<string> {
  const listed = (await readFile(join(import.meta.dirname, 'guest-packages.txt'), 'utf8')).trim().split('\n');
  const packages = listed.filter((name) => !without.includes(name));
  return cached(`debian-${digest(suite, ...packages)}`, async (dir) => {
    const options = ['--quiet', '--mode=root', '--variant=apt', `--include=${packages}`, ...(await aptOptions())];
    await execa('mmdebstrap', [...options, '--dpkgopt=force-unsafe-io', suite, dir, '-'], {
      input: await aptSources(suite),
    });
  });
}

/** The guest's suites, from whichever Debian mirrors this machine uses. */
async function aptSources(suite: string): Promise<string> {
  const format = `deb ${SIGNED} $(REPO_URI) $(CODENAME) main`;
  const { stdout } = await execa('apt-get', ['indextargets', '--format', format, 'Origin: Debian'], { lines: true });
  if (stdout.length === 0) throw new Error("THE LAB CANNOT RUN: apt knows no Debian mirror. Run 'apt-get update'.");
  return [...new Set(stdout.map((line) => line.replace(/\/ [a-z]+/, `/ ${suite}`)))].join('\n');
}

/** A suite without its updates. */
async function mainSource(suite: string): Promise<string> {
  const targets = ['indextargets', '--format', '$(REPO_URI)', 'Origin: Debian', 'Label: Debian'];
  const [mirror] = (await execa('apt-get', targets, { lines: true })).stdout;
  return `deb ${SIGNED} ${mirror} ${suite} main`;
}

async function aptOptions(): Promise<string[]> {
  const { stdout } = await execa('apt-config', ['dump'], { lines: true });
  return stdout.filter((line) => /^Acquire::(?:https?::|Check-)/.test(line)).map((line) => `--aptopt=${line}`);
}

/** Packages of a newer suite, with their libraries. They are only unpacked, so none of their scripts can fail. */
export function unpackedWithLibraries(suite: string, packages: string[]): Promise<string> {
  return cached(`unpacked-${digest(suite, ...packages)}`, async (dir) => {
    const options = ['--quiet', '--variant=extract', `--include=${packages}`, ...(await aptOptions())];
    await execa('mmdebstrap', [...options, suite, dir, await mainSource(suite)]);
  });
}

/** The folder into which a package of a Debian suite is unpacked. This machine's own apt state is left alone. */
export function unpacked(suite: string, name: string): Promise<string> {
  return cached(`${name}-${suite}`, async (dir) => {
    const state = `${dir}/apt`;
    await mkdir(`${state}/lists/partial`, { recursive: true });
    await writeFile(`${state}/sources.list`, `${await mainSource(suite)}\n`);
    const options = [
      `Dir::Etc::sourcelist=${state}/sources.list`,
      'Dir::Etc::sourceparts=-',
      `Dir::State::lists=${state}/lists`,
      'Dir::State::status=/dev/null',
      `Dir::Cache=${state}`,
      'Acquire::Languages=none',
      'APT::Sandbox::User=root',
    ].flatMap((option) => ['-o', option]);
    await execa('apt-get', [...options, '-qq', '--error-on=any', 'update']);
    await execa('apt-get', [...options, '-qq', 'download', name], { cwd: state });
    const archive = (await readdir(state)).find((file) => file.endsWith('.deb'));
    await execa('dpkg-deb', ['--extract', `${state}/${archive}`, dir]);
    await rm(state, { recursive: true });
  });
}
