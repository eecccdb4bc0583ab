// Builds the single binary with pkg, on a local Node, and proves that it runs with no Node on PATH.
import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { agentVersion } from '../src/assets.ts';
import { BUNDLE, bundle, PROJECT } from './bundle.ts';

const { values } = parseArgs({ options: { node: { type: 'string' }, output: { type: 'string' } } });
const output = resolve(values.output ?? `${PROJECT}dist/kubelet-preflight`);
const nodePath = resolve(values.node ?? process.execPath);

await bundle();
// pkg runs `npx postject` in a temporary folder, where it is found only if that folder is inside the project.
const scratch = mkdtempSync(`${PROJECT}dist/build-`);
process.env.TMPDIR = scratch;
try {
  const draft = `${scratch}/kubelet-preflight`;
  const sea = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea').default;
  await sea(BUNDLE, {
    nodePath,
    // A code cache fits only the Node that made it.
    seaConfig: { useCodeCache: nodePath === process.execPath, disableExperimentalSEAWarning: true },
    targets: [
      { platform: 'linux', arch: process.arch, nodeRange: `node${process.versions.node.split('.')[0]}`, output: draft },
    ],
  });
  // When injecting fails, pkg says nothing and leaves a plain copy of Node.
  const { stdout } = await execa(draft, ['--version'], { env: { PATH: '/nonexistent' }, extendEnv: false, cwd: '/' });
  if (stdout !== agentVersion) throw new Error(`the binary printed "${stdout}" for its version, not ${agentVersion}`);
  mkdirSync(dirname(output), { recursive: true });
  renameSync(draft, output);
  console.log(`built ${output}, which runs with no Node on PATH`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
