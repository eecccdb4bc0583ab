import { NotApplicable } from '../model/errors.ts';
import type { Host, RawFiles } from './host.ts';

export type Answer = { value: unknown } | { error: unknown };

/** Every question asked of a host, by its key. A snapshot is this map, stored. */
export type Answers = Map<string, Answer>;

export interface HostSource {
  live: boolean;
  files: RawFiles;
  signal: AbortSignal;
  answers?: Answers;
}

export function answerKey(kind: string, subject: string, input?: unknown): string {
  return input === undefined ? `${kind} ${subject}` : `${kind} ${subject} ${JSON.stringify(input)}`;
}

/** Puts a memory in front of a source, so that each file is read and each program is run once. */
export function rememberingHost({ live, files, signal, answers = new Map() }: HostSource): Host {
  function ask<T>(key: string, look: () => T): T {
    let answer = answers.get(key);
    if (!answer) {
      try {
        answer = { value: look() };
      } catch (error) {
        answer = { error };
      }
      answers.set(key, answer);
    }
    if ('error' in answer) throw answer.error;
    return answer.value as T;
  }
  const now = new Date();
  return {
    live,
    now: () => now,
    stat: (path) => ask(answerKey('stat', path), () => files.stat(path)),
    readLink: (path) => ask(answerKey('link', path), () => files.readLink(path)),
    read: (path) => ask(answerKey('read', path), () => files.read(path)),
    list: (path) => ask(answerKey('list', path), () => files.list(path)),
    digest: (digest, input) => ask(answerKey('digest', digest.id, input), () => digest.compute(files, input)),
    async probe(probe, input) {
      if (!live) throw new NotApplicable('needs a running host');
      return ask(answerKey('probe', probe.id, input), () => probe.run(input, signal, files));
    },
  };
}
