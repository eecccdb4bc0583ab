import { NotApplicable } from '../model/errors.ts';
import type { Host, RawFiles } from './host.ts';

export type Answer = { value: unknown } | { error: unknown };

/** Every question asked of a host, by its key. A snapshot is this map, stored. */
export type Answers = Map<string, Answer>;

export interface HostSource {
  live: boolean;
  now: Date;
  files: RawFiles;
  signal: AbortSignal;
  answers?: Answers;
  /** Set for a snapshot: called in place of looking. */
  unanswered?: (subject: string) => never;
}

/** Puts a memory in front of a source, so that each file is read and each program is run once. */
export function rememberingHost({ live, now, files, signal, answers = new Map(), unanswered }: HostSource): Host {
  function ask<T>(kind: string, subject: string, look: () => T): T {
    const key = `${kind} ${subject}`;
    let answer = answers.get(key);
    if (!answer) {
      unanswered?.(subject);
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
  const subjectOf = (id: string, input: unknown): string =>
    input === undefined ? id : `${id} ${JSON.stringify(input)}`;

  return {
    live,
    now: () => now,
    stat: (path) => ask('stat', path, () => files.stat(path)),
    readLink: (path) => ask('link', path, () => files.readLink(path)),
    read: (path) => ask('read', path, () => files.read(path)),
    list: (path) => ask('list', path, () => files.list(path)),
    digest: (digest, input) => ask('digest', subjectOf(digest.id, input), () => digest.compute(files, input)),
    async probe(probe, input) {
      if (!live) throw new NotApplicable('needs a running host');
      return ask('probe', subjectOf(probe.id, input), () => probe.run(input, signal));
    },
  };
}
