import { type Command, parse, type Redirection } from 'unbash';
import { type Files, ifCaptured } from '../../host/host.ts';
import { type Evidence, locator } from '../../model/evidence.ts';
import { LIMITS, sizeText } from '../../model/limits.ts';
import { type Argument, type Environment, fromFolder, isOpaque } from '../syntax/argument.ts';
import { assign, declare, declaredNames, restorer } from './assign.ts';
import type { Budget } from './budget.ts';
import { BUILTINS } from './builtins.ts';
import { expandText, expandWord } from './expand.ts';
import { type Node, type Position, type Shell, walk, walkAll } from './flow.ts';
import type { Scope, Truth } from './scope.ts';

export interface Script {
  text: string;
  /** A file, or the line that holds the text of `sh -c`. */
  origin: Evidence;
  parameters: Argument[];
  environment: Environment;
  incomplete: boolean;
  folder: string;
}

/** An outside program that a script runs. */
export interface Call extends Position {
  command: Argument[];
  environment: Environment;
  incomplete: boolean;
  /** The working directory. */
  folder: string;
  replacesShell: boolean;
  /** Under `set -e`, and not tested. */
  mustSucceed: boolean;
}

export interface Listener {
  files: Files;
  budget: Budget;
  /** Returns true to stop reading. */
  call(call: Call): boolean;
  writes(path: string, source: Evidence): void;
  mayHaveChanged(path: string): boolean;
}

const DECLARATIONS = ['export', 'declare', 'readonly', 'local', 'typeset'];

/** For each character. */
const PARSING_COST = 4;

class Stop extends Error {}
class Return extends Error {}

/** Reads a shell script without running any of it, and tells the listener what it would run. Returns why it gave up, if it did. */
export function readScript(script: Script, listener: Listener): string | undefined {
  const variables = new Map([...script.environment].map(([name, variable]) => [name, { ...variable, exported: true }]));
  const { parameters, incomplete, folder, origin } = script;
  const { budget } = listener;
  const options = { errexit: false, allexport: false };
  const scope: Scope = { variables, parameters, incomplete, folder, budget, options, locate: () => origin };
  const locators = new Map<Node, Scope['locate']>();
  let [steps, depth] = [0, 0];
  /** Puts back what the `local` variables of the present function hide. */
  let restorers: (() => void)[] = [];
  /** After an `exit 0` or a `return` that may have been taken, what follows may never run. */
  let [mayHaveExited, mayHaveReturned] = [false, false];
  const shell: Shell = {
    scope,
    functions: new Map(),
    peek: (path) => (listener.mayHaveChanged(path) ? undefined : ifCaptured(() => listener.files.stat(path))),
    command,
    redirect,
  };

  function nested(locate: Scope['locate'], parameters: Argument[], read: () => Truth): Truth {
    if (++depth > LIMITS.wrapperDepth) throw new Stop(`nests more than ${LIMITS.wrapperDepth} levels deep`);
    budget.spend(shell.functions.size);
    const outer = { locate: scope.locate, parameters: scope.parameters };
    const [outerRestorers, outerMayHaveReturned] = [restorers, mayHaveReturned];
    restorers = [];
    Object.assign(scope, { locate, parameters });
    try {
      return read();
    } catch (error) {
      if (error instanceof Return) return undefined;
      throw error;
    } finally {
      for (const body of shell.functions.values()) locators.set(body, locators.get(body) ?? locate);
      for (const restore of restorers.reverse()) restore();
      [restorers, mayHaveReturned] = [outerRestorers, outerMayHaveReturned];
      Object.assign(scope, outer);
      depth -= 1;
    }
  }

  function include(text: string, origin: Evidence, position: Position): Truth {
    if (text.length > LIMITS.wrapperBytes) throw new Stop(`is larger than ${sizeText(LIMITS.wrapperBytes)}`);
    budget.spend(text.length * PARSING_COST);
    const { commands, errors } = parse(text);
    if (errors?.length) throw new Stop('has shell syntax that could not be read');
    const locate = origin.line === undefined ? locator(origin.path, text) : () => origin;
    return nested(locate, scope.parameters, () => walkAll(commands, position, shell));
  }

  function redirect(redirects: readonly Redirection[]): void {
    budget.spend(redirects.length);
    for (const one of redirects) {
      if (one.type === 'Redirect' && one.operator.includes('>') && one.target)
        listener.writes(fromFolder(scope.folder, expandText(one.target, scope)), scope.locate(one.pos));
    }
  }

  function command(node: Command, position: Position): Truth {
    if (++steps > LIMITS.wrapperSteps) throw new Stop(`takes more than ${LIMITS.wrapperSteps} steps`);
    budget.spend(node.args.length + node.prefix.length + scope.folder.length);
    redirect(node.redirects);
    const certain = position.certain && !mayHaveReturned;
    if (DECLARATIONS.includes(node.name?.value ?? '')) {
      if (node.name?.value === 'local') restorers.push(restorer(scope, declaredNames(node)));
      declare(scope, node, certain);
      return true;
    }
    // Assignments before a command's name are for that command alone, and its own words do not see them.
    const [name, ...args] = [...(node.name ? [node.name] : []), ...node.args].flatMap((one) =>
      one.type === 'Word' ? expandWord(one, scope) : [],
    );
    const assignments = node.prefix.filter((one) => one.type === 'Assignment');
    const restore = restorer(scope, name ? assignments.map((one) => one.name) : []);
    for (const one of assignments) assign(scope, one, certain, Boolean(name) || options.allexport);
    const body = name && shell.functions.get(name.value);
    const result = body
      ? nested(locators.get(body) ?? scope.locate, args, () => walk(body, position, shell))
      : name && builtinOrCall(name, args, position);
    restore();
    return result;
  }

  function builtinOrCall(name: Argument, args: Argument[], position: Position): Truth {
    const values = args.map(({ value }) => value);
    const builtin = BUILTINS.get(name.value);
    if (builtin) return builtin({ shell, name, args, values, certain: position.certain });
    switch (name.value) {
      case '.':
      case 'source':
        return source(values[0]?.includes('/') ? fromFolder(scope.folder, values[0]) : '', position);
      case 'eval':
        if (!values.some(isOpaque)) return include(values.join(' '), name.source, position);
        scope.incomplete = true;
        return undefined;
      case 'exit':
        if (position.certain) throw new Stop('exits first');
        mayHaveExited ||= !/^[1-9]/.test(values[0] ?? '');
        return undefined;
      case 'return':
        if (position.certain) throw new Return();
        mayHaveReturned = true;
        return undefined;
      case 'exec':
        return args.length === 0 || call(args.slice(values[0] === '-a' ? 2 : 0), position, true);
      default:
        return call([name, ...args], position, false);
    }
  }

  function source(path: string, position: Position): Truth {
    const entry = path.startsWith('/') && !isOpaque(path) ? shell.peek(path) : undefined;
    if (entry?.type === 'file')
      return include(listener.files.read(path).text ?? '', { path }, { ...position, last: false });
    scope.incomplete ||= entry === undefined;
    return entry && false;
  }

  function call(command: Argument[], position: Position, replacesShell: boolean): Truth {
    budget.spend(scope.variables.size * 2);
    const environment = new Map([...scope.variables].filter(([, { exported }]) => exported));
    const mustSucceed = options.errexit && position.certain && !position.tested && !mayHaveExited && !mayHaveReturned;
    const { incomplete, folder } = scope;
    const one = { ...position, command, environment, incomplete, folder, replacesShell, mustSucceed };
    if (listener.call(one)) throw new Stop();
    return undefined;
  }

  try {
    include(script.text, origin, { certain: true, tested: false, last: true });
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return error.message || undefined;
  }
  return undefined;
}
