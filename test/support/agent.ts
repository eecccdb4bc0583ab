import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

/** `npm test` builds it first. */
export const BINARY =
  process.env.PREFLIGHT_BIN ?? fileURLToPath(new URL('../../dist/kubelet-preflight', import.meta.url));

/** Runs the built binary. tap's own NODE_OPTIONS would reach into it, so the environment is not passed on. */
export function agent(args, options = {}) {
  const env = { PATH: process.env.PATH, ...options.env };
  return execa(BINARY, args, { reject: false, timeout: 120_000, ...options, env, extendEnv: false });
}
