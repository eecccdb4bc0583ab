import { Script } from 'node:vm';

/** V8 ignores a cache that does not fit it, and compiles as usual. */
export function compileBundle(
  bundle: Buffer,
  cachedData?: Buffer,
): { script: Script; run(load: NodeJS.Require): void } {
  const source = `(function (require) {//${bundle.toString()}\n})`;
  const script = new Script(source, { filename: 'kubelet-preflight.cjs', cachedData });
  return { script, run: (load) => script.runInThisContext()(load) };
}
