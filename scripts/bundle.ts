// Bundles the agent into one CommonJS file, which Node runs as it is and pkg turns into the binary.
import { chmodSync, renameSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import * as assets from '../src/assets.ts';

export const PROJECT = fileURLToPath(new URL('..', import.meta.url));
export const BUNDLE = `${PROJECT}dist/kubelet-preflight.cjs`;

const inlineAssets: Plugin = {
  name: 'inline-assets',
  setup(bundler) {
    const contents = Object.entries(assets)
      .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
      .join('\n');
    bundler.onLoad({ filter: /\/src\/assets\.ts$/ }, () => ({ contents }));
  },
};

export async function bundleScript(entry: string, outfile: string): Promise<void> {
  const draft = `${outfile}.${process.pid}`;
  await build({
    absWorkingDir: PROJECT,
    entryPoints: [entry],
    outfile: draft,
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    minify: true,
    // Code from a cache cannot use import(), so Node's own modules are loaded with require.
    supported: { 'dynamic-import': false },
    banner: { js: '#!/usr/bin/env node' },
    // The same library as ES modules, which can be trimmed, and which does not read the environment at each token.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    plugins: [inlineAssets],
    logLevel: 'warning',
  });
  chmodSync(draft, 0o755);
  renameSync(draft, outfile);
}

export function bundle(): Promise<void> {
  return bundleScript('src/cli/main.ts', BUNDLE);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundle();
