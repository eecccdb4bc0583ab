import type { Evidence } from '../../model/evidence.ts';
import { type Argument, OPAQUE, type Variable } from '../syntax/argument.ts';
import type { Budget } from './budget.ts';

export interface ShellVariable extends Variable {
  exported: boolean;
  items?: Argument[];
}

/** What a script can see at one point. */
export interface Scope {
  variables: Map<string, ShellVariable>;
  parameters: Argument[];
  /** Something that we could not read may have set any variable. */
  incomplete: boolean;
  /** The working directory. */
  folder: string;
  budget: Budget;
  options: { errexit: boolean; allexport: boolean };
  /** The line of an offset in the script being read. */
  locate(offset: number): Evidence;
}

/** From here on the variable is only known at run time. */
export function forget(scope: Scope, name: string): void {
  scope.variables.set(name, { value: OPAQUE, lines: [], exported: false });
}

/** Whether a command succeeds: undefined where only running it would tell. */
export type Truth = boolean | undefined;

export function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function combine(operator: '&&' | '||', left: Truth, right: Truth): Truth {
  const decisive = operator === '||';
  if (left === decisive || right === decisive) return decisive;
  return left === undefined || right === undefined ? undefined : !decisive;
}
