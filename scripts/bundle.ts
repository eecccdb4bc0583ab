// Bundles the agent into one CommonJS file, which Node runs as it is and pkg turns into the binary.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { inlineData, withoutSubprograms } from './bundle-plugins.ts';

export const PROJECT = fileURLToPath(new URL('..', import.meta.url));
export const BUNDLE = `${PROJECT}dist/kubelet-preflight.cjs`;

export async function bundleScript(entry: string, outfile: string): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: PROJECT,
    entryPoints: [entry],
    write: false,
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
    plugins: [inlineData, withoutSubprograms],
    logLevel: 'warning',
  });
  const draft = `${outfile}.${process.pid}`;
  mkdirSync(dirname(outfile), { recursive: true });
  writeFileSync(draft, asAscii(outputFiles[0]?.text ?? ''), { mode: 0o755 });
  renameSync(draft, outfile);
}

/** esbuild leaves regular expressions as they are, and one wide character makes V8 decode and double the whole source. */
function asAscii(code: string): string {
  return code.replace(/[\x80-\uffff]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function bundle(): Promise<void> {
  return bundleScript('src/cli/main.ts', BUNDLE);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundle();
