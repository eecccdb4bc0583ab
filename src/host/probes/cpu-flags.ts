import type { Probe } from '../host.ts';
import { SYSTEM_PATH } from '../system-path.ts';

/** Separated by spaces, and empty where they cannot be told. */
export const cpuFlags: Probe<undefined, string> = {
  id: 'cpu-flags',
  async run() {
    const library = await import('systeminformation/cpu-flags');
    // It runs lscpu from the PATH, which must not be the caller's.
    const callers = process.env.PATH;
    process.env.PATH = SYSTEM_PATH.join(':');
    try {
      return await library.cpuFlags();
    } finally {
      if (callers === undefined) delete process.env.PATH;
      else process.env.PATH = callers;
    }
  },
};
