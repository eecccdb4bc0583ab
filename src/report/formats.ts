import type { Report } from '../model/report.ts';
import type { Presentation } from './text.ts';

type Formatter = (report: Report, presentation: Presentation) => string;

export const FORMATS = {
  text: async () => (await import('./text.ts')).textReport,
  json: async () => (await import('./json.ts')).jsonReport,
} satisfies Record<string, () => Promise<Formatter>>;

export type Format = keyof typeof FORMATS;
