// Makes the release files for one architecture: the binary, its gzip, a .deb, an .rpm and their checksums.
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { agentVersion } from '../src/agent-version.ts';
import { baseNode, DEFAULT_NODE } from './base-node.ts';
import { asScript, BUILD_OPTIONS, build } from './build.ts';
import { PROJECT } from './bundle.ts';
import type { Release } from './release/contents.ts';
import { makeDeb } from './release/deb.ts';
import { requireMaintained } from './release/end-of-life.ts';
import { makeRpm } from './release/rpm.ts';

const OPTIONS = {
  ...BUILD_OPTIONS,
  output: { type: 'string' },
  revision: { type: 'string' },
  maintainer: { type: 'string' },
  fast: { type: 'boolean' },
  'allow-end-of-life': { type: 'boolean' },
} as const;

await asScript(async () => {
  const { values } = parseArgs({ options: OPTIONS });
  const { revision = '1', maintainer = 'The kubelet-preflight project', fast = false } = values;
  if (!/^\d[\w.]*$/.test(revision)) throw new Error('--revision must start with a digit, as in 2 or 1.el9');
  const { version, architecture } = baseNode(values.node ?? DEFAULT_NODE);
  if (!values['allow-end-of-life']) requireMaintained(version, new Date());
  for (const tool of ['dpkg-deb', 'rpmbuild']) {
    if ((await execa(tool, ['--version'], { reject: false })).failed)
      throw new Error(`${tool} is missing; on Debian, install the packages dpkg and rpm`);
  }

  const folder = resolve(values.output ?? `${PROJECT}dist/release`);
  const binary = `${folder}/kubelet-preflight-${agentVersion}-linux-${architecture.release}`;
  const base = await build(values, binary);
  writeFileSync(`${binary}.gz`, gzipSync(readFileSync(binary), { level: fast ? 1 : 9 }));

  // To both package managers, 1.0.0~rc.1 comes before 1.0.0.
  const release: Release = { binary, base, version: agentVersion.replaceAll('-', '~'), revision, maintainer, fast };
  const scratch = mkdtempSync(`${tmpdir()}/kubelet-preflight-release-`);
  process.umask(0o022);
  try {
    await makeDeb(release, `${scratch}/deb`, folder);
    await makeRpm(release, `${scratch}/rpm`, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  for (const algorithm of ['sha256', 'sha512']) writeChecksums(folder, algorithm);
  console.log(
    readdirSync(folder)
      .map((name) => `${folder}/${name}`)
      .join('\n'),
  );
});

/** They cover the whole folder, so that the runs for several architectures add up. */
function writeChecksums(folder: string, algorithm: string): void {
  const lines = readdirSync(folder)
    .filter((name) => name.startsWith('kubelet-preflight'))
    .sort()
    .map(
      (name) =>
        `${createHash(algorithm)
          .update(readFileSync(`${folder}/${name}`))
          .digest('hex')}  ${name}\n`,
    );
  writeFileSync(`${folder}/${algorithm.toUpperCase()}SUMS`, lines.join(''));
}
