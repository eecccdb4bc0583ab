import { type Command, parse, type Redirection } from 'unbash';
import { type Files, ifCaptured } from '../../host/host.ts';
import { type Evidence, locator } from '../../model/evidence.ts';
import { LIMITS } from '../../model/limits.ts';
import { type Argument, type Environment, fromFolder, isOpaque, OPAQUE } from '../launch/argument.ts';
import { assign } from './assign.ts';
import { testWords } from './conditions.ts';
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
  /** Returns true to stop reading. */
  call(call: Call): boolean;
  writes(path: string, source: Evidence): void;
  mayHaveChanged(path: string): boolean;
}

const DECLARATIONS = ['export', 'declare', 'readonly', 'local', 'typeset'];
const IDLE_BUILTINS = [
  'echo',
  'printf',
  'trap',
  'ulimit',
  'umask',
  'shopt',
  'wait',
  'break',
  'continue',
  'type',
  'command',
  'hash',
];

class Stop extends Error {}
class Return extends Error {}

/** Reads a shell script without running any of it, and tells the listener what it would run. Returns why it gave up, if it did. */
export function readScript(script: Script, listener: Listener): string | undefined {
  const variables = new Map([...script.environment].map(([name, variable]) => [name, { ...variable, exported: true }]));
  const scope: Scope = {
    variables,
    parameters: script.parameters,
    incomplete: script.incomplete,
    folder: script.folder,
    locate: () => script.origin,
  };
  const locators = new Map<Node, Scope['locate']>();
  const options = { errexit: false, allexport: false };
  let [steps, depth] = [0, 0];
  const shell: Shell = {
    scope,
    functions: new Map(),
    peek: (path) => (listener.mayHaveChanged(path) ? undefined : ifCaptured(() => listener.files.stat(path))),
    command,
    redirect,
  };

  function nested(locate: Scope['locate'], parameters: Argument[], read: () => Truth): Truth {
    if (++depth > LIMITS.wrapperDepth) throw new Stop(`nests more than ${LIMITS.wrapperDepth} levels deep`);
    const outer = { locate: scope.locate, parameters: scope.parameters };
    Object.assign(scope, { locate, parameters });
    try {
      return read();
    } catch (error) {
      if (error instanceof Return) return undefined;
      throw error;
    } finally {
      for (const body of shell.functions.values()) locators.set(body, locators.get(body) ?? locate);
      Object.assign(scope, outer);
      depth -= 1;
    }
  }

  function include(text: string, origin: Evidence, position: Position): Truth {
    const { commands, errors } = parse(text);
    if (errors?.length) throw new Stop('has shell syntax that could not be read');
    const locate = origin.line === undefined ? locator(origin.path, text) : () => origin;
    return nested(locate, scope.parameters, () => walkAll(commands, position, shell));
  }

  function redirect(redirects: readonly Redirection[]): void {
    for (const one of redirects) {
      if (one.type === 'Redirect' && one.operator.includes('>') && one.target)
        listener.writes(fromFolder(scope.folder, expandText(one.target, scope)), scope.locate(one.pos));
    }
  }

  function command(node: Command, position: Position): Truth {
    if (++steps > LIMITS.wrapperSteps) throw new Stop(`takes more than ${LIMITS.wrapperSteps} steps`);
    redirect(node.redirects);
    const declares = DECLARATIONS.includes(node.name?.value ?? '');
    const exports = declares
      ? node.name?.value === 'export' || node.args.some(({ text }) => /^-\w*x/.test(text))
      : Boolean(node.name);
    for (const one of [...node.prefix, ...node.args])
      if (one.type === 'Assignment') assign(scope, one, position.certain, exports || options.allexport);
    const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((one) =>
      one.type === 'Word' ? expandWord(one, scope) : [],
    );
    if (declares)
      for (const { value } of words) Object.assign(scope.variables.get(value) ?? {}, exports ? { exported: true } : {});
    const [name, ...args] = words;
    if (!name || declares) return name ? true : undefined;
    const body = shell.functions.get(name.value);
    if (body) return nested(locators.get(body) ?? scope.locate, args, () => walk(body, position, shell));
    return builtinOrCall(name, args, position);
  }

  function builtinOrCall(name: Argument, args: Argument[], position: Position): Truth {
    const values = args.map(({ value }) => value);
    const forget = (variable: string): unknown =>
      scope.variables.set(variable, { value: OPAQUE, lines: [], exported: false });
    switch (name.value) {
      case ':':
      case 'true':
        return true;
      case 'false':
        return false;
      case '[':
      case 'test':
        return testWords(name.value === '[' ? values.slice(0, -1) : values, shell.peek);
      case '.':
      case 'source':
        return source(values[0]?.includes('/') ? fromFolder(scope.folder, values[0]) : '', position);
      case 'cd':
      case 'pushd':
      case 'popd':
        scope.folder = fromFolder(scope.folder, values.find((value) => !value.startsWith('-')) ?? OPAQUE);
        return undefined;
      case 'set':
        return set(args, position);
      case 'shift':
        scope.parameters = position.certain
          ? scope.parameters.slice(Number(values[0] ?? 1))
          : [{ ...name, value: OPAQUE }];
        return true;
      case 'unset':
        for (const variable of values) position.certain ? scope.variables.delete(variable) : forget(variable);
        return true;
      case 'read':
      case 'mapfile':
      case 'readarray':
      case 'getopts':
      case 'let':
        return void values.map((value) => forget(value.replace(/\W.*/, '')));
      case 'eval':
        if (!values.some(isOpaque)) return include(values.join(' '), name.source, position);
        scope.incomplete = true;
        return undefined;
      case 'exit':
      case 'return':
        if (position.certain) throw name.value === 'exit' ? new Stop('exits first') : new Return();
        return undefined;
      case 'exec':
        return args.length === 0 || call(args.slice(values[0] === '-a' ? 2 : 0), position, true);
      default:
        return IDLE_BUILTINS.includes(name.value) ? undefined : call([name, ...args], position, false);
    }
  }

  function source(path: string, position: Position): Truth {
    const entry = path.startsWith('/') && !isOpaque(path) ? shell.peek(path) : undefined;
    if (entry?.type === 'file')
      return include(listener.files.read(path).text ?? '', { path }, { ...position, last: false });
    scope.incomplete ||= entry === undefined;
    return entry && false;
  }

  function set(args: Argument[], { certain }: Position): Truth {
    const end = args.findIndex(({ value }) => value === '--');
    if (end !== -1) scope.parameters = certain ? args.slice(end + 1) : args.map((one) => ({ ...one, value: OPAQUE }));
    const text = ` ${args
      .slice(0, end === -1 ? undefined : end)
      .map(({ value }) => value)
      .join(' ')}`;
    for (const [option, letter] of [
      ['errexit', 'e'],
      ['allexport', 'a'],
    ] as const) {
      const sign = new RegExp(` ([-+])(?:\\w*${letter}|\\w*o ${option})`).exec(text)?.[1];
      if (sign) options[option] = sign === '-';
    }
    return true;
  }

  function call(words: Argument[], position: Position, replacesShell: boolean): Truth {
    const environment = new Map([...scope.variables].filter(([, { exported }]) => exported));
    const mustSucceed = options.errexit && position.certain && !position.tested;
    if (
      listener.call({
        ...position,
        command: words,
        environment,
        incomplete: scope.incomplete,
        folder: scope.folder,
        replacesShell,
        mustSucceed,
      })
    )
      throw new Stop();
    return undefined;
  }

  try {
    include(script.text, script.origin, { certain: true, tested: false, last: true });
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return error.message || undefined;
  }
  return undefined;
}
