import { Script } from 'node:vm';

/** The bundle as a function of `require`. The comment mark hides its `#!` line. */
export function wrapBundle(bundle: string): string {
  return `(function (require) {//${bundle}\n})`;
}

/** V8 ignores a cache that does not fit it, and compiles as usual. */
export function compileBundle(
  wrapped: Buffer,
  cachedData?: Buffer,
): { script: Script; run(load: NodeJS.Require): void } {
  const script = new Script(wrapped.toString('latin1'), { filename: 'kubelet-preflight.cjs', cachedData });
  return { script, run: (load) => script.runInThisContext()(load) };
}
