import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import { cached } from '../harness/index.ts';

/** Unstable has containerd 2, but changes from day to day, so it is only tried on request. */
export const SUITES = (process.env.PREFLIGHT_LAB_SUITES ?? 'bookworm trixie').split(' ');

/** The folder into which a package of a Debian suite is unpacked. This machine's own apt state is left alone. */
export function unpacked(suite: string, name: string): Promise<string> {
  return cached(`${name}-${suite}`, async (dir) => {
    const targets = ['indextargets', '--format', '$(REPO_URI)', 'Origin: Debian', 'Label: Debian'];
    const [mirror] = (await execa('apt-get', targets, { lines: true })).stdout;
    const state = `${dir}/apt`;
    await mkdir(`${state}/lists/partial`, { recursive: true });
    await writeFile(
      `${state}/sources.list`,
      `deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} ${suite} main\n`,
    );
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
