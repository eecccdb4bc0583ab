export const NAME_RULE = 'at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end';
export const TAINT_EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];

export function isLabelValue(text: string): boolean {
  return /^(?:[a-z\d](?:[\w.-]{0,61}[a-z\d])?)?$/i.test(text);
}

/** The form of a label's or a taint's key: a name, after an optional DNS name and a slash. */
export function isQualifiedName(text: string): boolean {
  const [name = '', prefix, ...more] = text.split('/').reverse();
  if (more.length > 0 || name === '' || !isLabelValue(name)) return false;
  if (prefix === undefined) return true;
  return prefix.length <= 253 && prefix.split('.').every((label) => /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/.test(label));
}

export interface Taint {
  key?: string;
  value?: string;
  effect?: string;
  timeAdded?: string;
}

export function isTaint({ key = '', value = '', effect = '', timeAdded }: Taint): boolean {
  return isQualifiedName(key) && isLabelValue(value) && ['', ...TAINT_EFFECTS].includes(effect) && !timeAdded;
}
