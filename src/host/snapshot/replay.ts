import { CannotLook, NotApplicable, NotCaptured, NotRecorded } from '../../model/errors.ts';
import { redact } from '../../model/redact.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../model/settings.ts';
import { parseVersion, type Versions } from '../../model/version.ts';
import type { Host } from '../host.ts';
import { answerKey } from '../remembering.ts';
import type { Snapshot } from './format.ts';

const GAPS = { 'cannot-look': CannotLook, 'not-captured': NotCaptured, 'not-applicable': NotApplicable };

/** A host that gives the recorded answers, at the recorded time, and touches nothing of this machine. It adds their keys to `asked`. */
export function snapshotHost({ live, time, answers }: Snapshot, asked?: Set<string>): Host {
  function recall<T>(kind: string, subject: string, input?: unknown): T {
    const question = answerKey(kind, subject, input);
    const key = question in answers ? question : redact(question);
    const answer = answers[key];
    asked?.add(key);
    // Unlike an area that a tree lacks, this may be a file that is there, so no check may pass over it.
    if (!answer) throw new NotRecorded(`the snapshot does not hold ${subject}`);
    if ('gap' in answer) throw new GAPS[answer.gap](answer.reason);
    return answer.value as T;
  }
  return {
    live,
    now: () => new Date(time),
    stat: (path) => recall('stat', path),
    readLink: (path) => recall('link', path),
    read: (path) => recall('read', path),
    list: (path) => recall('list', path),
    digest: ({ id }, input) => recall('digest', id, input),
    async probe({ id }, input) {
      if (!live) throw new NotApplicable('needs a running host');
      return recall('probe', id, input);
    },
  };
}

/** The settings with which the snapshot was taken. */
export function snapshotSettings({ settings: { assume, installed = {}, dnsTimeoutMs, ...rest } }: Snapshot): Settings {
  const versions = (texts: Record<string, string>): Versions =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, parseVersion(text)]));
  return {
    ...DEFAULT_SETTINGS,
    ...rest,
    assume: versions(assume),
    installed: versions(installed),
    timeouts: { ...DEFAULT_SETTINGS.timeouts, dns: dnsTimeoutMs },
  };
}
