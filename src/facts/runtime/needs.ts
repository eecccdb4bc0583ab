import type { Fact } from '../fact.ts';
import type { NeededProgram } from '../programs/needed.ts';

/** The services behind the kubelet's endpoint. */
export const runtimeUnits: Fact<string[]> = () => [];

/** What the runtime runs, beyond the programs in its units. */
export const runtimePrograms: Fact<NeededProgram[]> = () => [];
