import type { TestExpression } from 'unbash';
import { matchesGlob } from '../../host/glob.ts';
import type { Entry, Missing } from '../../host/host.ts';
import { isOpaque } from '../syntax/argument.ts';
import { expandText } from './expand.ts';
import { combine, not, type Scope, type Truth } from './scope.ts';

/** Returns undefined for a path that we cannot see, or that an earlier command may have changed. */
export type Peek = (path: string) => Entry | Missing | undefined;

const FILE_TESTS: Readonly<Record<string, (entry: Entry) => boolean>> = {
  '-e': () => true,
  '-r': () => true,
  '-f': ({ type }) => type === 'file',
  '-d': ({ type }) => type === 'directory',
  '-s': ({ size }) => size > 0,
  '-x': ({ mode }) => (mode & 0o111) !== 0,
};

/** `test` and `[`, without the closing bracket. */
export function testWords(words: readonly string[], peek: Peek): Truth {
  const [first = '', second = '', third = ''] = words;
  if (words.some(isOpaque)) return undefined;
  if (first === '!' && words.length > 1) return not(testWords(words.slice(1), peek));
  if (words.length < 2) return first !== '';
  if (words.length === 2) return unary(first, second, peek);
  return words.length === 3 ? binary(first, second, third) : undefined;
}

/** `[[ ... ]]` */
export function testExpression(expression: TestExpression, scope: Scope, peek: Peek): Truth {
  switch (expression.type) {
    case 'TestUnary':
      return testWords([expression.operator, expandText(expression.operand, scope)], peek);
    case 'TestBinary': {
      const right = expandText(expression.right, scope);
      return /[*?[]/.test(right)
        ? undefined
        : testWords([expandText(expression.left, scope), expression.operator, right], peek);
    }
    case 'TestLogical':
      return expression.operands
        .map((operand) => testExpression(operand, scope, peek))
        .reduce((left, right) => combine(expression.operator, left, right));
    case 'TestNot':
      return expression.negations.reduce(not, testExpression(expression.operand, scope, peek));
    case 'TestGroup':
      return testExpression(expression.expression, scope, peek);
  }
}

export function matchesCase(word: string, patterns: readonly string[]): Truth {
  if (patterns.includes('*')) return true;
  if ([word, ...patterns].some(isOpaque)) return undefined;
  return patterns.some((pattern) => matchesGlob(pattern.replaceAll('/', '\n'), word.replaceAll('/', '\n')));
}

function unary(operator: string, operand: string, peek: Peek): Truth {
  if (operator === '-n' || operator === '-z') return (operand === '') === (operator === '-z');
  const test = operator.startsWith('-') ? FILE_TESTS[operator] : undefined;
  const entry = test && operand.startsWith('/') ? peek(operand) : undefined;
  return entry && entry.type !== 'missing' ? test?.(entry) : entry && false;
}

function binary(left: string, operator: string, right: string): Truth {
  if (['=', '==', '!='].includes(operator)) return (left === right) === (operator !== '!=');
  const difference = Number(left) - Number(right);
  const results: Record<string, boolean> = {
    '-eq': difference === 0,
    '-ne': difference !== 0,
    '-lt': difference < 0,
    '-le': difference <= 0,
    '-gt': difference > 0,
    '-ge': difference >= 0,
  };
  return Number.isNaN(difference) || !operator.startsWith('-') ? undefined : results[operator];
}
