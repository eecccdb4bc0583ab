import { nearest } from '../model/text.ts';

/** Accepts `https://host:6443`, `host:6443` and `host`. */
export function apiServerUrl(text: string): string | undefined {
  const spelt = text.includes('://') ? text : `https://${text}${/:\d+$/.test(text) ? '' : ':6443'}`;
  return URL.canParse(spelt) && /^https?:\/\/[^/]/.test(spelt) ? spelt : undefined;
}

export function unknownName(kind: string, name: string, valid: readonly string[]): string {
  return `unknown ${kind} "${name}"; did you mean "${nearest(name, valid)}"?`;
}
