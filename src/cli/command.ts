import type { Command } from 'commander';

export interface CommandModule {
  /** Declares arguments, options and examples. */
  configure(command: Command): void;
  /** Returns the exit status. `signal` aborts on SIGTERM, SIGINT and SIGHUP: stop soon, and leave nothing behind. */
  run(command: Command, signal: AbortSignal): Promise<number>;
}

export interface CommandEntry {
  summary: string;
  load(): Promise<CommandModule>;
}

export function addExamples(command: Command, examples: readonly [line: string, purpose: string][]): void {
  const text = examples.map(([line, purpose]) => `  # ${purpose}\n  ${line}`).join('\n');
  command.addHelpText('after', `\nExamples:\n${text}`);
}
