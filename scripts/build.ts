// Builds the single binary with pkg, on a local Node, and proves as much of it as this machine can.
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { agentVersion } from '../src/agent-version.ts';
import { messageOf } from '../src/model/errors.ts';
import { type BaseNode, baseNode, DEFAULT_NODE, FUSE } from './base-node.ts';
import { BUNDLE, bundle, bundleScript, PROJECT } from './bundle.ts';
import { warmCodeCache } from './code-cache.ts';
import { wrapBundle } from './compile-bundle.ts';
import { stripped } from './strip.ts';

export const BUILD_OPTIONS = { node: { type: 'string' }, 'native-node': { type: 'string' } } as const;

/** `node` goes into the binary. If it is for another architecture, `native-node` is the same version for this one. */
export type Nodes = { [Name in keyof typeof BUILD_OPTIONS]?: string };

export async function build(nodes: Nodes, output: string): Promise<BaseNode> {
  const base = baseNode(resolve(nodes.node ?? DEFAULT_NODE));
  const native =
    base.architecture.node === process.arch ? base : baseNode(resolve(nodes['native-node'] ?? DEFAULT_NODE));
  if (native.version !== base.version || native.architecture.node !== process.arch) {
    throw new Error(
      `only Node ${base.version} can prepare the data for ${base.path}; give its ${process.arch} build as --native-node`,
    );
  }

  await bundle();
  // pkg runs `npx postject` in a temporary folder, where it is found only if that folder is inside the project.
  const scratch = mkdtempSync(`${PROJECT}dist/build-`);
  const { PATH, TMPDIR = '/tmp' } = process.env;
  try {
    // The embedded data fits only the version of Node that made it, and pkg takes the first `node` on PATH for that.
    symlinkSync(native.path, `${scratch}/node`);
    Object.assign(process.env, { PATH: `${scratch}:${PATH}`, TMPDIR: scratch });
    const wrapped = `${scratch}/wrapped.js`;
    writeFileSync(wrapped, wrapBundle(readFileSync(BUNDLE, 'latin1')));
    const cache = await warmCodeCache(native.path, wrapped, scratch);
    let draft = await embed(native, { bundle: wrapped, cache }, scratch);
    await proveRuns(draft);
    if (native !== base) draft = await embed(base, { bundle: wrapped, cache: '/dev/null' }, scratch);
    place(draft, output);
  } finally {
    Object.assign(process.env, { PATH, TMPDIR });
    rmSync(scratch, { recursive: true, force: true });
  }
  const proof =
    native === base
      ? 'It runs with no Node on PATH.'
      : `IT WAS NOT RUN, as this machine is ${process.arch}. It holds the agent, and a twin for this machine runs. Try it on its own kind before you publish it.`;
  console.log(`built ${output} on Node ${base.version}, for ${base.architecture.release}. ${proof}`);
  return base;
}

/** A code cache makes the start faster, but fits only the architecture that made it. */
async function embed(base: BaseNode, assets: { bundle: string; cache: string }, scratch: string): Promise<string> {
  const { version, architecture } = base;
  const nodePath = `${scratch}/stripped-node`;
  writeFileSync(nodePath, stripped(readFileSync(base.path)), { mode: 0o755 });
  const output = `${scratch}/kubelet-preflight-${architecture.node}`;
  const sea = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea').default;
  await bundleScript('scripts/launcher.ts', `${scratch}/launcher.cjs`);
  await sea(`${scratch}/launcher.cjs`, {
    nodePath,
    seaConfig: { assets, disableExperimentalSEAWarning: true },
    targets: [{ platform: 'linux', arch: architecture.node, nodeRange: `node${version}`, output }],
  });
  // When injecting fails, pkg says nothing and leaves a plain copy of Node.
  const bytes = readFileSync(output);
  if (!bytes.includes(`${FUSE}:1`) || !bytes.includes(readFileSync(BUNDLE)))
    throw new Error(`pkg did not embed the agent in ${base.path}`);
  chmodSync(output, 0o755);
  return output;
}

async function proveRuns(binary: string): Promise<void> {
  const bare = { env: { PATH: '/nonexistent' }, extendEnv: false, cwd: '/' };
  const { stdout, stderr } = await execa(binary, ['--version'], bare);
  if (stdout !== agentVersion || stderr !== '')
    throw new Error(`the binary printed "${stdout}${stderr}" for its version, not ${agentVersion}`);
}

/** `output` may be on another file system, and may be running. */
function place(draft: string, output: string): void {
  mkdirSync(dirname(output), { recursive: true });
  copyFileSync(draft, `${output}.${process.pid}`);
  renameSync(`${output}.${process.pid}`, output);
}

/** Runs a script's work, and reports a failure in one message. */
export async function asScript(work: () => Promise<unknown>): Promise<void> {
  await work().catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await asScript(() => {
    const { values } = parseArgs({ options: { ...BUILD_OPTIONS, output: { type: 'string' } } });
    return build(values, resolve(values.output ?? `${PROJECT}dist/kubelet-preflight`));
  });
}
