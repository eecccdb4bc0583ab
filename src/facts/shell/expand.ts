import type { ParameterExpansionPart, Word, WordPart } from 'unbash';
import { LIMITS } from '../../model/limits.ts';
import { type Argument, isOpaque, OPAQUE, placeWords } from '../syntax/argument.ts';
import type { Scope } from './scope.ts';

/** Text for one word. With `breaks`, the word ends before it. */
type Piece = Argument & { breaks?: boolean; vanishes?: boolean };

/** Variables that the shell sets by itself. */
const SHELL_OWN =
  /^(?:[0$?!*-]|HOSTNAME|HOME|PWD|E?UID|USER|PPID|RANDOM|SECONDS|LINENO|BASH\w*|FUNCNAME|INVOCATION_ID|NOTIFY_SOCKET|JOURNAL_STREAM)$/;

/** The arguments that a word becomes: none, one, or several where an unquoted variable is split. */
export function expandWord(word: Word, scope: Scope): Argument[] {
  const fields: Piece[] = [];
  for (const piece of piecesOf(word, scope, false)) {
    const last = fields.at(-1);
    if (!last || piece.breaks) {
      fields.push({ ...piece });
      continue;
    }
    if (last.value === '') last.source = piece.source;
    last.value += piece.value;
    last.vanishes &&= piece.vanishes;
    if (piece.variables) last.variables = [...(last.variables ?? []), ...piece.variables];
  }
  const isPattern = word.parts?.some(({ type }) => type === 'Glob');
  const expanded = (value: string): string =>
    isPattern && value.startsWith('/') ? value.replaceAll('*', OPAQUE) : value;
  return fields
    .filter(({ value, vanishes }) => value !== '' || !vanishes)
    .map(({ value, source, variables }) => ({ value: expanded(value), source, variables }));
}

/** A word where nothing is split, as on the right of an assignment. */
export function expandText(word: Word, scope: Scope): string {
  const text = piecesOf(word, scope, true)
    .map(({ value, breaks }) => (breaks ? ` ${value}` : value))
    .join('');
  // A value that doubles on each line would otherwise fill the memory.
  return text.length > LIMITS.wrapperValueLength ? OPAQUE : text;
}

function piecesOf(word: Word, scope: Scope, quoted: boolean): Piece[] {
  if (!word.parts) return scope.budget.charge([{ value: word.value, source: scope.locate(word.pos) }]);
  return paidPieces(word.parts, scope, quoted);
}

function paidPieces(parts: readonly WordPart[], scope: Scope, quoted: boolean): Piece[] {
  return parts.flatMap((part) => scope.budget.charge(partPieces(part, scope, quoted)));
}

function partPieces(part: WordPart, scope: Scope, quoted: boolean): Piece[] {
  const source = scope.locate(part.pos);
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return [{ value: part.value, source }];
    case 'DoubleQuoted':
      return part.parts.length === 0 ? [{ value: '', source }] : paidPieces(part.parts, scope, true);
    case 'SimpleExpansion':
      return variablePieces(part.text.slice(1), scope, quoted, source);
    case 'ParameterExpansion':
      return parameterPieces(part, scope, quoted);
    default:
      return [{ value: OPAQUE, source }];
  }
}

function parameterPieces(part: ParameterExpansionPart, scope: Scope, quoted: boolean): Piece[] {
  const source = scope.locate(part.pos);
  const { parameter, operation, prefix, index } = part;
  const items = scope.variables.get(parameter)?.items;
  if (index?.text === '@' && items && !prefix && !operation) return listPieces(items, quoted);
  if (prefix || index || (operation && operation.type !== 'Default')) return [{ value: OPAQUE, source }];
  const pieces = variablePieces(parameter, scope, quoted, source);
  if (!operation || operation.operator.endsWith('?')) return pieces;
  const value = valueNamed(parameter, scope);
  scope.budget.spendOn(value);
  if (value !== undefined && isOpaque(value)) return [{ value: OPAQUE, source }];
  const isSet = operation.operator.startsWith(':') ? Boolean(value) : value !== undefined;
  if (isSet !== operation.operator.endsWith('+')) return pieces;
  const operand = expandText(operation.operand, scope);
  if (operation.operator.endsWith('='))
    scope.variables.set(parameter, { value: operand, lines: [source], exported: false });
  return quoted ? [{ value: operand, source }] : splitPieces(operand, [], source);
}

function valueNamed(name: string, scope: Scope): string | undefined {
  if (name === '#' || name === '@') scope.budget.charge(scope.parameters);
  if (name === '#')
    return scope.parameters.some(({ value }) => isOpaque(value)) ? OPAQUE : String(scope.parameters.length);
  if (name === '@') return scope.parameters.map(({ value }) => value).join(' ');
  if (/^[1-9]/.test(name)) return scope.parameters[Number(name) - 1]?.value;
  return scope.variables.get(name)?.value ?? (scope.incomplete || SHELL_OWN.test(name) ? OPAQUE : undefined);
}

function variablePieces(name: string, scope: Scope, quoted: boolean, source: Argument['source']): Piece[] {
  if (name === '@' || (name === '*' && !quoted)) return listPieces(scope.parameters, quoted);
  const whole = valueNamed(name, scope) ?? '';
  const separators = scope.variables.get('IFS')?.value ?? '';
  scope.budget.spend(separators.length * (1 + whole.length / 1000));
  // Splitting is followed only at white space.
  const value = !quoted && [...separators.trim()].some((one) => whole.includes(one)) ? OPAQUE : whole;
  const lines = scope.variables.get(name)?.lines ?? [];
  const pieces = quoted ? [{ value, source: lines[0] ?? source }] : splitPieces(value, lines, source);
  return pieces.map((piece, index) => (index === 0 ? { ...piece, variables: [{ name, source: lines[0] }] } : piece));
}

function listPieces(items: readonly Argument[], quoted: boolean): Piece[] {
  const words = quoted ? items : items.flatMap((item) => splitPieces(item.value, [], item.source));
  return words.map((item, index) => ({ ...item, breaks: index > 0 }));
}

function splitPieces(value: string, lines: readonly Argument['source'][], source: Argument['source']): Piece[] {
  return placeWords(value.split(/[ \t\n]+/), lines, source).map((word, index) => ({
    ...word,
    breaks: index > 0,
    vanishes: true,
  }));
}
