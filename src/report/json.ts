import type { Report } from '../model/report.ts';

export function jsonReport(report: Report): string {
  return jsonText(report);
}

/** JSON leaves some control and formatting characters raw, and people do print it to terminals. */
export function jsonText(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, undefined, 2).replace(/[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g, escaped)}\n`;
}
