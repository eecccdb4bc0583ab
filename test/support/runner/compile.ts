import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';

/** Modules find their fixtures and pages from where their source is. */
const keepPlaces: Plugin = {
  name: 'keep-places',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const meta = { url: pathToFileURL(path), dirname: dirname(path), filename: path };
      const source = await readFile(path, 'utf8');
      const contents = source.replace(/import\.meta\.(url|dirname|filename)/g, (_, key) => JSON.stringify(meta[key]));
      return { contents, loader: 'ts' };
    });
  },
};

/** A test file's `t` is the subtest that shared-process.ts has opened for it. */
const subtestAsTap: Plugin = {
  name: 'subtest-as-tap',
  setup(bundler) {
    bundler.onResolve({ filter: /^tap$/ }, ({ importer }) =>
      importer.endsWith('.test.ts') ? { path: importer.replace(/\.ts$/, ''), namespace: 'subtest' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'subtest' }, () => ({ contents: 'export default globalThis.subtest;' }));
  },
};

/** Each file becomes the same path below `outdir`, as .js. What several import exists once. */
export async function compile(entryPoints: string[], outdir: string): Promise<void> {
  await build({
    absWorkingDir: process.cwd(),
    entryPoints,
    outdir,
    outbase: '.',
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    sourcemap: true,
    sourcesContent: false,
    plugins: [keepPlaces, subtestAsTap],
    logLevel: 'error',
  });
}
