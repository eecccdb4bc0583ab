import type { CauseId } from '../model/causes/index.ts';
import { classify } from './classify.ts';
import { causeOf, fixOf, summaryOf } from './findings.ts';

export interface Meaning {
  cause: CauseId;
  summary: string;
  fix: string;
}

/** What one error of a real program means, if a signature knows why it happened. */
export function meaningOf(error: string): Meaning | undefined {
  const bytes = Buffer.from(error);
  const match = classify(bytes, 0, bytes.length);
  if (match?.signature.kind !== 'fault' || match.signature.vague) return undefined;
  const line = { ...match, signature: match.signature, first: match };
  return { cause: causeOf(line), summary: summaryOf(line), fix: fixOf(line) };
}
