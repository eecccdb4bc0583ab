import type { AndOr, Case, Command, CompoundList, For, If, PipelineNode, Redirection, Statement } from 'unbash';
import { OPAQUE } from '../syntax/argument.ts';
import { matchesCase, type Peek, testExpression } from './conditions.ts';
import { expandText, expandWord } from './expand.ts';
import { combine, forget, not, type Scope, type Truth } from './scope.ts';

export interface Position {
  /** False inside a branch that may or may not be taken. */
  certain: boolean;
  /** A failure here is tested, so `set -e` does not end the script. */
  tested: boolean;
  /** Nothing follows in the script. */
  last: boolean;
}

export type Node = PipelineNode | AndOr | Statement | CompoundList;

/** What gives the commands their meaning. */
export interface Shell {
  scope: Scope;
  peek: Peek;
  functions: Map<string, Node>;
  command(command: Command, position: Position): Truth;
  redirect(redirects: readonly Redirection[]): void;
}

/** Walks a script's control flow without running it. Where a condition is not known, it walks every branch. */
export function walk(node: Node, position: Position, shell: Shell): Truth {
  shell.scope.budget.spendOn(node.type === 'ArithmeticCommand' ? node.body : '');
  const unsure = { ...position, certain: false };
  switch (node.type) {
    case 'Statement':
      return walk(node.command, position, shell);
    case 'CompoundList':
      return walkAll(node.commands, position, shell);
    case 'BraceGroup':
      return walk(node.body, position, shell);
    case 'Redirected':
      shell.redirect(node.redirects);
      return walk(node.command, position, shell);
    case 'Command':
      return shell.command(node, position);
    case 'TestCommand':
      return testExpression(node.expression, shell.scope, shell.peek);
    case 'Function':
      shell.functions.set(node.name.value, node.body);
      return true;
    case 'Pipeline': {
      const results = node.commands.map((command) => walk(command, { ...position, tested: true }, shell));
      return node.prefixes.some(({ type }) => type === 'Negation') ? not(results.at(-1)) : results.at(-1);
    }
    case 'AndOr':
      return walkAndOr(node, position, shell);
    case 'If':
      return walkIf(node, position, shell);
    case 'Case':
      return walkCase(node, position, shell);
    case 'For':
      return walkFor(node, position, shell);
    case 'While':
      walk(node.clause, unsure, shell);
      return void walk(node.body, unsure, shell);
    case 'Subshell': {
      const { folder } = shell.scope;
      walk(node.body, unsure, shell);
      shell.scope.folder = folder;
      return undefined;
    }
    case 'ArithmeticCommand':
      for (const name of node.body.match(/[A-Za-z_]\w*/g) ?? []) forget(shell.scope, name);
      return undefined;
    case 'ArithmeticFor':
      return void walk(node.body, unsure, shell);
    default:
      return undefined;
  }
}

export function walkAll(statements: readonly Statement[], position: Position, shell: Shell): Truth {
  let result: Truth = true;
  for (const [index, statement] of statements.entries()) {
    result = walk(statement, { ...position, last: position.last && index === statements.length - 1 }, shell);
  }
  return result;
}

function walkAndOr({ commands, operators }: AndOr, position: Position, shell: Shell): Truth {
  let result: Truth = true;
  for (const [index, command] of commands.entries()) {
    const operator = operators[index - 1] ?? '&&';
    if (result === (operator === '||')) continue;
    const final = index === commands.length - 1;
    // In `mkdir x && exec kubelet`, the healthy way is the one worth following.
    const certain: boolean =
      position.certain && (result !== undefined || (operator === '&&' && isAction(commands[index - 1])));
    result = combine(
      operator,
      result,
      walk(command, { certain, tested: position.tested || !final, last: position.last && final }, shell),
    );
  }
  return result;
}

function isAction(node: PipelineNode | undefined): boolean {
  return (
    node?.type === 'Command' &&
    /(?:^|\/)(?:cd|mkdir|rm|cp|swapoff|modprobe|sysctl|mount|sleep)$/.test(node.name?.value ?? '')
  );
}

function walkIf(node: If, position: Position, shell: Shell): Truth {
  let { certain } = position;
  for (const branch of [node, ...node.elif]) {
    const taken = walk(branch.clause, { certain, tested: true, last: false }, shell);
    if (taken === undefined) certain = false;
    if (taken !== false) walk(branch.then, { ...position, certain }, shell);
    if (taken) return undefined;
  }
  return void (node.else && walk(node.else, { ...position, certain }, shell));
}

const MOST_ROUNDS = 20;

/** Goes round a short list word by word. A loop inside another is walked once, which keeps the cost linear. */
function walkFor({ name, wordlist, body }: For, position: Position, shell: Shell): Truth {
  const set = (value: string): unknown => shell.scope.variables.set(name.value, { value, lines: [], exported: false });
  const words = (wordlist ?? []).flatMap((word) => expandWord(word, shell.scope)).map(({ value }) => value);
  const isShort = position.certain && words.length > 0 && words.length <= MOST_ROUNDS;
  for (const word of isShort ? words : [OPAQUE]) {
    set(word.replace(/[*?[\]]+/g, OPAQUE));
    walk(body, { ...position, certain: false }, shell);
  }
  return void set(OPAQUE);
}

function walkCase({ word, items }: Case, position: Position, shell: Shell): Truth {
  let { certain } = position;
  for (const { pattern, body } of items) {
    const [text, patterns] = [expandText(word, shell.scope), pattern.map((one) => expandText(one, shell.scope))];
    shell.scope.budget.spend((text.length * patterns.join().length) / 8);
    const taken = matchesCase(text, patterns);
    if (taken === undefined) certain = false;
    if (taken !== false) walk(body, { ...position, certain }, shell);
    if (taken) break;
  }
  return undefined;
}
