import type { Check } from '../src/facts/check.ts';
import binaries from './binaries.ts';
import units from './units.ts';

/** In the order of a report: from the OS image, through the units and the runtime, to the cluster. */
export const builtInChecks: readonly Check[] = [units, binaries];
