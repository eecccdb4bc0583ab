import { CREDENTIALS } from './credentials.ts';
import { EXITS, OTHER_ERRORS } from './exits.ts';
import { LATE } from './late.ts';
import { PROGRAM } from './program.ts';
import { RUNTIME } from './runtime.ts';
import { SETTINGS } from './settings.ts';

export const KUBELET_FAULTS = [...PROGRAM, ...CREDENTIALS, ...SETTINGS, ...RUNTIME, ...LATE, ...OTHER_ERRORS, ...EXITS];
