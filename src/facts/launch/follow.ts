import { posix } from 'node:path';
import { type Host, ifCaptured } from '../../host/host.ts';
import { SYSTEM_PATH } from '../../host/system-path.ts';
import type { Evidence } from '../../model/evidence.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Program, ProgramFinder } from '../programs/finder.ts';
import { Budget } from '../shell/budget.ts';
import { type Call, readScript, type Script } from '../shell/script.ts';
import { type Argument, type Environment, fromFolder, isOpaque } from '../syntax/argument.ts';
import { expandCommand } from '../systemd/command.ts';
import type { Service } from '../systemd/service.ts';
import { INTERPRETER, SHELLS } from './operands.ts';
import { passedOn } from './pass-through.ts';
import { CONTAINER_TOOLS, type Preparation, removesFirst, writesFirst } from './preparations.ts';

export type Start = Pick<Call, 'command' | 'environment' | 'incomplete' | 'folder'>;

/** Where following a command line ended. */
export type Ending =
  | { daemon: Program; args: Argument[]; environment: Environment; folder: string; unseenEnvironment?: Evidence }
  | {
      daemon?: undefined;
      reason: string;
      source: Evidence /** It was seen to start the daemon, in one of several ways. */;
      chooses?: true;
    };

/** What is collected on the way. */
export interface Trail {
  programs: { program: Program; source: Evidence }[];
  preparations: Preparation[];
}

const USUAL_PATH_LENGTH = 100;

export function searchPath(environment: Environment): string[] {
  return environment.get('PATH')?.value.split(':') ?? [...SYSTEM_PATH];
}

/** Follows the command lines of one unit through wrappers, to the program named `daemon`. */
export class Follower implements Trail {
  readonly programs: Trail['programs'] = [];
  readonly preparations: Preparation[] = [];
  /** Scripts that call each other many times would otherwise multiply the work at each level. */
  private scriptsLeft: number = LIMITS.wrapperScripts;
  /** What one search of the preparations takes from the budget. */
  private searchCost = 0;

  constructor(
    private readonly host: Host,
    private readonly finder: ProgramFinder,
    private readonly daemon: string,
    private readonly budget = new Budget(host),
  ) {}

  /** Records what all the commands of a service do, where none of them is the daemon. */
  prepareAll({ before, start }: Service, environment: Environment): Preparation[] {
    for (const command of [...before, ...start])
      this.prepare(
        { command: expandCommand(command, environment), environment, incomplete: false, folder: '/' },
        false,
      );
    return this.preparations;
  }

  /** Records what a command that runs before the daemon does. `required` means that its failure stops the start. */
  prepare(start: Start, required: boolean, folders: readonly string[] = SYSTEM_PATH, depth = 0): void {
    const [first, ...args] = this.paidCommand(start);
    if (!first || isOpaque(first.value)) return;
    const program = required ? this.need(first, folders) : this.finder.find(first.value, folders);
    this.record({
      program: posix.basename(first.value),
      args: args.map(({ value }) => value),
      folder: start.folder,
      source: first.source,
      script: program.interpreter && !SHELLS.includes(program.interpreter) ? program.path : undefined,
      compiled: program.format === 'elf' ? program.realPath : undefined,
    });
    const [operand] = args;
    if (required && INTERPRETER.test(posix.basename(first.value)) && operand && this.isAbsent(operand.value))
      this.need(operand, []);
    const next = handedOver(start);
    if (next) {
      this.prepare(next, required, searchPath(next.environment), depth);
      return;
    }
    const script = this.scriptOf(program, start, depth, required);
    if (script) this.readThrough(script, (call) => void this.prepareCall(call, required, depth));
  }

  follow(start: Start, folders: readonly string[] = SYSTEM_PATH, depth = 0): Ending {
    const { environment, folder } = start;
    const [first, ...args] = this.paidCommand(start);
    if (!first || isOpaque(first.value))
      return { reason: 'its program is only known at run time', source: first?.source ?? { path: '' } };
    const program = this.need(first, folders);
    const name = posix.basename(first.value);
    if (name === 'hyperkube' && args[0]?.value === 'kubelet') {
      // The old all-in-one binary is the kubelet itself. The later script runs it from the PATH.
      if (program.format !== 'script') return { daemon: program, args: args.slice(1), environment, folder };
      return this.follow({ ...start, command: args }, searchPath(start.environment), depth + 1);
    }
    const next = handedOver(start);
    if (next?.command.length) return this.follow(next, searchPath(next.environment), depth);
    const script = this.scriptOf(program, start, depth, true);
    if (script) return this.followScript(script, start.incomplete, depth);
    const named = this.isDaemon(name) || this.isDaemon(posix.basename(program.realPath ?? ''));
    if (named && program.format !== 'script' && !program.realPath?.endsWith('/snap'))
      return { daemon: program, args, environment, folder };
    const why = CONTAINER_TOOLS.includes(name)
      ? 'runs it in a container, which the agent does not model'
      : 'is no wrapper that the agent can read';
    return { reason: `${first.value} ${why}`, source: first.source };
  }

  private followScript(script: Script, wasIncomplete: boolean, depth: number): Ending {
    let ending: Ending | undefined;
    const gaveUp = this.readThrough(script, (call) => {
      const mentionsDaemon = this.startsDaemon(call.command);
      if (!mentionsDaemon && !(call.certain && (call.replacesShell || call.last)))
        return void this.prepareCall(call, true, depth);
      const source = call.command[0]?.source ?? script.origin;
      const reason = `${script.origin.path} chooses how to start ${this.daemon} at run time`;
      ending = call.certain
        ? this.follow(call, searchPath(call.environment), depth + 1)
        : { reason, source, chooses: true };
      if (ending.daemon && call.incomplete && !wasIncomplete) ending.unseenEnvironment = source;
      return true;
    });
    return (
      ending ?? {
        reason: `${script.origin.path} ${gaveUp ?? `was not seen to start ${this.daemon}`}`,
        source: script.origin,
      }
    );
  }

  /** Only a program that a script names by its path is held against it: a plain name may be a function or an alias. */
  private prepareCall(call: Call, required: boolean, depth: number): void {
    const needed = required && call.mustSucceed && Boolean(call.command[0]?.value.startsWith('/'));
    this.prepare(call, needed, searchPath(call.environment), depth + 1);
  }

  private readThrough(script: Script, call: (call: Call) => boolean | undefined): string | undefined {
    return readScript(script, {
      files: this.host,
      budget: this.budget,
      call: (one) => call(one) ?? false,
      writes: (path, source) => this.record({ program: '>', args: [path], folder: '/', source }),
      mayHaveChanged: (path) => {
        this.budget.spend(this.searchCost * Math.ceil(path.length / USUAL_PATH_LENGTH) ** 2);
        return Boolean(writesFirst(this, path) ?? removesFirst(this, path));
      },
    });
  }

  private record(preparation: Preparation): void {
    this.preparations.push(preparation);
    for (const word of preparation.args) this.searchCost += 4 + (word.length + preparation.folder.length) / 8;
    this.searchCost += 1;
  }

  /** With a program such as `./kubelet` written from the root. */
  private paidCommand({ command, folder, environment }: Start): Argument[] {
    this.budget.spend(environment.size + (environment.get('PATH')?.value.length ?? 0) * 4);
    return this.budget.charge(
      command.map((word, at) =>
        at === 0 && word.value.includes('/') ? { ...word, value: fromFolder(folder, word.value) } : word,
      ),
    );
  }

  need({ value, source }: Argument, folders: readonly string[]): Program {
    const program = this.finder.find(value, folders);
    this.programs.push({ program, source });
    return program;
  }

  private isAbsent(path: string): boolean {
    return path.startsWith('/') && !isOpaque(path) && ifCaptured(() => this.host.stat(path).type) === 'missing';
  }

  private scriptOf(
    program: Program,
    { command, ...inherited }: Start,
    depth: number,
    required: boolean,
  ): Script | undefined {
    const [first, ...args] = command;
    const isShell = SHELLS.includes(posix.basename(program.name));
    if (program.fault || !first || (!isShell && !SHELLS.includes(program.interpreter ?? ''))) return undefined;
    if (depth > LIMITS.wrapperDepth || --this.scriptsLeft < 0) return undefined;
    const operandAt = isShell
      ? args.findIndex(({ value }, at) => !/^[-+]/.test(value) && !/^-\w*o$/.test(args[at - 1]?.value ?? ''))
      : -1;
    const operand = args[operandAt];
    // A login shell first reads the profiles, which may set any variable.
    inherited.incomplete ||=
      isShell && args.slice(0, operandAt).some(({ value }) => /^-[a-z]*l[a-z]*$|^--login$/.test(value));
    if (operand && args.slice(0, operandAt).some(({ value }) => /^-\w*c/.test(value))) {
      if (isOpaque(operand.value)) return undefined;
      return {
        text: operand.value,
        origin: operand.source,
        parameters: args.slice(operandAt + 2),
        ...inherited,
      };
    }
    // A shell also looks for a plain name on its PATH.
    if (operand && !operand.value.includes('/') && inherited.folder === '/') return undefined;
    const path = isShell ? operand && fromFolder(inherited.folder, operand.value) : program.path;
    if (!path?.startsWith('/') || isOpaque(path)) return undefined;
    const { text } = this.host.read(path);
    if (text === undefined && operand && required) this.need({ ...operand, value: path }, []);
    return text === undefined
      ? undefined
      : { text, origin: { path }, parameters: args.slice(operandAt + 1), ...inherited };
  }

  private startsDaemon(command: readonly Argument[]): boolean {
    this.budget.spend(command.length * 8);
    const next = passedOn(command);
    if (next) return this.startsDaemon(next.command);
    const name = posix.basename(command[0]?.value ?? '');
    const asksOnly = command.some(({ value }) => ['--version', '--help', 'config', 'wipe'].includes(value));
    return (this.isDaemon(name) || name === 'hyperkube') && !asksOnly;
  }

  /** Also `kubelet-1.29.4`, `kubelet1.29` and `kubelet.real`. */
  private isDaemon(name: string): boolean {
    return (
      name.startsWith(this.daemon) &&
      /^(?:$|\d|[-_.](?:v?\d|real$|bin$|orig$|current$|latest$))/.test(name.slice(this.daemon.length))
    );
  }
}

function handedOver(start: Start): Start | undefined {
  const next = passedOn(start.command);
  if (!next) return undefined;
  const environment = new Map(start.environment);
  for (const { value, source } of next.assignments) {
    const equals = value.indexOf('=');
    environment.set(value.slice(0, equals), { value: value.slice(equals + 1), lines: [source] });
  }
  return { ...start, command: next.command, environment };
}
