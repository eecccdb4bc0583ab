import type { Probe } from '../host.ts';

/** Why a unit ended, as snapshots from before `unit-journal` hold it. A live host has nothing to add to that probe. */
export const storedLastError: Probe<string, string | null> = { id: 'last-error', run: async () => null };
