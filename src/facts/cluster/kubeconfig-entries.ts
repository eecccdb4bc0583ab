import type { Evidence } from '../../model/evidence.ts';
import { isRecord, type YamlFile } from '../../model/yaml.ts';

export const SECTIONS = ['cluster', 'context', 'user'] as const;

export type Section = (typeof SECTIONS)[number];

export interface Entry {
  name: string;
  fields: Record<string, unknown>;
  /** The line's own text is never used, as it may hold a secret too. */
  at(field: string, shown?: string): Evidence;
}

export function textOf(value: unknown): string {
  return value === undefined || value === null || typeof value === 'object' ? '' : String(value);
}

export function entriesOf(data: Record<string, unknown>, section: Section, yaml: YamlFile): Entry[] {
  const list = data[`${section}s`];
  return (Array.isArray(list) ? list : []).filter(isRecord).map((item, index) => ({
    name: textOf(item.name),
    fields: isRecord(item[section]) ? item[section] : {},
    at: (field, shown) => ({
      ...yaml.locate([`${section}s`, index, section, field]),
      text: shown === undefined ? undefined : `${field}: ${shown}`,
    }),
  }));
}
