import { deepStrictEqual } from 'node:assert';
import type { Plugin } from 'esbuild';

/** The first three read the checkout's files. The tables are large, and V8 reads JSON far faster than object literals. */
const DATA_MODULES =
  /\/src\/(?:assets|agent-version|host\/snapshot\/vocabulary|facts\/kubelet\/tables\/(?:gates|fields|flags))\.ts$/;

/** Runs the modules that export nothing but data, and bundles that data in their place. */
export const inlineData: Plugin = {
  name: 'inline-data',
  setup(bundler) {
    bundler.onLoad({ filter: DATA_MODULES }, async ({ path }) => ({
      contents: Object.entries(await import(path))
        .map(([name, value]) => `export const ${name} = /* @__PURE__ */ ${expressionFor(value)};`)
        .join('\n'),
    }));
  },
};

function expressionFor(value: unknown): string {
  if (value instanceof Map) return `new Map(${expressionFor([...value])})`;
  const json = JSON.stringify(value);
  deepStrictEqual(JSON.parse(json), value, 'a data module may export only maps and what JSON can hold');
  return `JSON.parse(${JSON.stringify(json)})`;
}

/**
 * commander loads child_process, and with it Node's networking, for commands that are other programs. Ours are not.
 * systeminformation runs `ip link` as it loads, from the caller's PATH and with no time-out, for a figure that we never use.
 */
const MAY_NOT_RUN_PROGRAMS = /\/node_modules\/(?:commander\/|systeminformation\/dist\/common\/host\.js$)/;

/** As it loads it also lists every CPU three times, and every network interface, which is slow on a large node. */
const SURVEYS_AS_IT_LOADS = /\/node_modules\/systeminformation\/dist\/common\/(?:host|defaults)\.js$/;

export const withoutSubprograms: Plugin = {
  name: 'without-subprograms',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      MAY_NOT_RUN_PROGRAMS.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
    bundler.onResolve({ filter: /^node:os$/ }, ({ path, importer }) =>
      SURVEYS_AS_IT_LOADS.test(importer) ? { path, namespace: 'no-survey' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'no-survey' }, () => ({
      contents: `module.exports = { ...require('node:os'), cpus: () => [], networkInterfaces: () => ({}) };`,
    }));
  },
};
