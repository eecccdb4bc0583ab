import type { Evidence } from '../../model/evidence.ts';
import type { SyntaxSlip } from './syntax/node.ts';
import type { WrongType } from './syntax/schema.ts';

/** Why a daemon exits over one of its files. */
export type FileRefusal =
  | { kind: 'unreadable'; path: string; problem: string; namedBy?: Evidence }
  | { kind: 'syntax'; error: SyntaxSlip }
  | { kind: 'wrong-type'; wrong: WrongType };
