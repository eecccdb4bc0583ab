import type { Probe } from '../host.ts';
import { runProgram } from '../run-program.ts';

export interface SystemLookup {
  /** `unavailable` means that the C library could not be asked. */
  outcome: 'found' | 'not-found' | 'slow' | 'unavailable';
  addresses: string[];
}

const NOT_FOUND = 2;

/** Resolves a name through the host's own C library. A child can be killed, which a getaddrinfo thread cannot. */
export const systemLookup: Probe<{ name: string; timeoutMs: number }, SystemLookup> = {
  id: 'system-lookup',
  async run({ name, timeoutMs }, signal) {
    const invocation = { program: 'getent', args: ['ahosts', name], timeoutMs };
    const { exitCode, stdout, trouble } = await runProgram(invocation, signal);
    const addresses = [...new Set(stdout.match(/^\S+/gm))];
    if (exitCode === 0 && addresses.length > 0) return { outcome: 'found', addresses };
    if (exitCode === NOT_FOUND) return { outcome: 'not-found', addresses: [] };
    return { outcome: trouble?.startsWith('did not end') ? 'slow' : 'unavailable', addresses: [] };
  },
};
