import type { Assignment, Command } from 'unbash';
import type { Evidence } from '../../model/evidence.ts';
import { LIMITS } from '../../model/limits.ts';
import { OPAQUE } from '../syntax/argument.ts';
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
  scope.budget.spend(end - pos + (append ? lines.length + (before?.items?.length ?? 0) : 0));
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

export function declaredNames({ args }: Command): string[] {
  return args.map((one) => (one.type === 'Assignment' ? one.name : one.text));
}

/** `export`, `local` and their like. */
export function declare(scope: Scope, { name, args }: Command, certain: boolean): void {
  const exports = name?.value === 'export' || args.some(({ text }) => /^-\w*x/.test(text));
  for (const one of args) {
    if (one.type === 'Assignment') assign(scope, one, certain, exports || scope.options.allexport);
    else if (exports) {
      for (const { value } of expandWord(one, scope))
        Object.assign(scope.variables.get(value) ?? {}, { exported: true });
    }
  }
}

/** Returns a function that gives these variables their present values again. */
export function restorer({ variables }: Scope, names: readonly string[]): () => void {
  const saved = names.map((name) => [name, variables.get(name)] as const);
  return () => {
    for (const [name, variable] of saved) {
      if (variable) variables.set(name, variable);
      else variables.delete(name);
    }
  };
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
