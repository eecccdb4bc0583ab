import type { Probe } from '../host.ts';
import { askProgram, type Invocation, type ProgramResult } from '../run-program.ts';

/** For a program whose whole output is fit for a snapshot. Otherwise write a probe that returns only what is needed. */
export const programOutput: Probe<Invocation, ProgramResult> = { id: 'program', run: askProgram };
