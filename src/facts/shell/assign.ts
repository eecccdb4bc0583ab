import type { Assignment } from 'unbash';
import type { Evidence } from '../../model/evidence.ts';
import { LIMITS } from '../../model/limits.ts';
import { OPAQUE } from '../launch/argument.ts';
import { expandText, expandWord } from './expand.ts';
import type { Scope } from './scope.ts';

/** After an assignment that is not `certain` to run, the variable is only known at run time. */
export function assign(
  scope: Scope,
  { name, value, append, index, pos, end }: Assignment,
  certain: boolean,
  exported: boolean,
): void {
  const before = scope.variables.get(name);
  const known = certain && !index;
  const lines = [...(append ? (before?.lines ?? []) : []), ...linesBetween(scope, pos, end)];
  const common = { lines, exported: exported || Boolean(before?.exported) };
  if (value.type === 'ArrayValue') {
    const items = known
      ? value.elements.flatMap((word) => expandWord(word, scope))
      : [{ value: OPAQUE, source: scope.locate(pos) }];
    const all = [...(append ? (before?.items ?? []) : []), ...items];
    scope.variables.set(name, {
      ...common,
      value: OPAQUE,
      items: all.length > LIMITS.wrapperSteps ? undefined : all,
    });
  } else {
    scope.variables.set(name, {
      ...common,
      value: known ? (append ? (before?.value ?? '') : '') + expandText(value, scope) : OPAQUE,
    });
  }
}

function linesBetween(scope: Scope, start: number, end: number): Evidence[] {
  const lines = new Map<number | undefined, Evidence>();
  // No line that is worth showing is shorter than this step.
  for (let offset = start; offset < end; offset += 4) {
    const line = scope.locate(offset);
    lines.set(line.line, line);
  }
  return [...lines.values()];
}
