import { isRecord } from '../../model/yaml.ts';

// A value of another type counts as unset: the installer refuses those itself.
export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
export const textOf = (value: unknown): string => (['string', 'number'].includes(typeof value) ? String(value) : '');
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
