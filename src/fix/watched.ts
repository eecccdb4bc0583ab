import type { Host } from '../host/host.ts';
import { answerKey } from '../host/remembering.ts';

/** A host that notes what the checks asked of it, since a draft may go no further. */
export interface WatchedHost extends Host {
  /** Other files may be secret. */
  filesRead: ReadonlySet<string>;
  probesAnswered: ReadonlyMap<string, Promise<unknown>>;
}

export function watched(host: Host): WatchedHost {
  const filesRead = new Set<string>();
  const probesAnswered = new Map<string, Promise<unknown>>();
  return {
    ...host,
    filesRead,
    probesAnswered,
    read(path) {
      const file = host.read(path);
      filesRead.add(path);
      return file;
    },
    probe(probe, input) {
      const answer = host.probe(probe, input);
      const note = (): unknown => probesAnswered.set(answerKey('probe', probe.id, input), answer);
      answer.then(note, note);
      return answer;
    },
  };
}
