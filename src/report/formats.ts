import type { Report } from '../model/report.ts';
import type { Presentation } from './text.ts';

/** With `strict`, a format that knows only success and failure counts warnings and unknowns as the exit status does. */
type Formatter = (report: Report, presentation: Presentation, strict?: boolean) => string;

export type Format = 'text' | 'json' | 'tap' | 'junit' | 'prometheus';

export const FORMATS: Readonly<Record<Format, () => Promise<Formatter>>> = {
  text: async () => (await import('./text.ts')).textReport,
  json: async () => (await import('./json.ts')).jsonReport,
  tap: async () => (await import('./tap.ts')).tapReport,
  junit: async () => (await import('./junit.ts')).junitReport,
  prometheus: async () => (await import('./prometheus.ts')).prometheusReport,
};
