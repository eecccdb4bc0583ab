import { posix } from 'node:path';
import { type Argument, OPAQUE } from '../syntax/argument.ts';

/** Programs that run the rest of their command line: their options that take a value, and their own operands. */
const PASS_THROUGH: Readonly<Record<string, { valued: string[]; operands?: number; addsWords?: true }>> = {
  env: { valued: ['-u', '-C', '--unset', '--chdir'] },
  nice: { valued: ['-n', '--adjustment'] },
  ionice: { valued: ['-c', '-n', '--class', '--classdata'] },
  sudo: { valued: ['-u', '-g'] },
  timeout: { valued: ['-s', '-k', '--signal', '--kill-after'], operands: 1 },
  nohup: { valued: [] },
  setsid: { valued: [] },
  stdbuf: { valued: ['-i', '-o', '-e'] },
  taskset: { valued: [], operands: 1 },
  chrt: { valued: [], operands: 1 },
  numactl: { valued: ['-C', '-N', '-m', '-i', '-p'] },
  xargs: { valued: ['-n', '-L', '-P', '-I', '-d'], addsWords: true },
  prlimit: { valued: [] },
  'systemd-cat': { valued: ['-t', '-p'] },
  // OpenShift's script joins a mount namespace that mirrors the host's, and passes its arguments on.
  kubensenter: { valued: [] },
};

/** The command that `command` hands over to, and the `NAME=value` words on the way. Undefined for any other program. */
export function passedOn(command: readonly Argument[]): { command: Argument[]; assignments: Argument[] } | undefined {
  const name = posix.basename(command[0]?.value ?? '');
  const rule = Object.hasOwn(PASS_THROUGH, name) ? PASS_THROUGH[name] : undefined;
  if (!rule) return undefined;
  let at = 1;
  while (command[at]?.value.startsWith('-')) at += rule.valued.includes(command[at]?.value ?? '') ? 2 : 1;
  at += rule.operands ?? 0;
  const firstAssignment = at;
  while (['env', 'sudo'].includes(name) && /^\w+=/.test(command[at]?.value ?? '')) at += 1;
  const added = rule.addsWords ? command.slice(at, at + 1).map((word) => ({ ...word, value: OPAQUE })) : [];
  return { command: [...command.slice(at), ...added], assignments: command.slice(firstAssignment, at) };
}
