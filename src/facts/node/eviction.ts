import type { Evidence } from '../../model/evidence.ts';
import type { KubeletSettings } from '../kubelet/settings.ts';
import { parseQuantity } from '../syntax/go-values.ts';

export interface Threshold {
  /** As in `evictionHard nodefs.available<10%`. */
  text: string;
  amount: number;
  source?: Evidence;
}

/** The level below which the kubelet evicts pods, for a resource of which there is `total`. */
export function evictionThreshold(
  kubelet: KubeletSettings,
  kind: 'evictionHard' | 'evictionSoft',
  signal: string,
  total: number,
): Threshold | undefined {
  const { value, source } = kubelet.map(kind).get(signal) ?? {};
  // The kubelet takes both 0% and 100% to mean "never".
  if (typeof value !== 'string' || value === '100%') return undefined;
  const amount = value.endsWith('%') ? (Number.parseFloat(value) / 100) * total : parseQuantity(value);
  return amount ? { text: `${kind} ${signal}<${value}`, amount, source } : undefined;
}
