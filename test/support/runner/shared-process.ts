// Runs compiled test files one after another, each as a subtest.
import asyncHooks from 'node:async_hooks';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';

// tap hooks every promise to learn which test a stray exception is from, and that doubles the time of a check.
// Without the hook such an exception ends the process, which fails too.
asyncHooks.createHook = () => ({ enable() {}, disable() {} });
syncBuiltinESMExports();
const { default: t } = await import('tap');

const outdir = join(process.argv[1], '../../../..');
for (const file of process.argv.splice(2)) {
  await t.test(file, async (subtest) => {
    globalThis.subtest = subtest;
    await import(join(outdir, file.replace(/ts$/, 'js')));
  });
  if (globalThis.subtest.assertTotals.total === 0) t.fail(`${file} asserts nothing`);
}
