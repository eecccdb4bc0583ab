import { messageOf, NotApplicable, NotCaptured } from '../../model/errors.ts';
import { redactAll } from '../../model/redact.ts';
import type { Settings } from '../../model/settings.ts';
import type { Versions } from '../../model/version.ts';
import type { Host } from '../host.ts';
import type { Answer, Answers } from '../remembering.ts';
import {
  answerLines,
  checksumOf,
  SNAPSHOT_FORMAT_VERSION,
  SNAPSHOT_KIND,
  type Snapshot,
  type StoredAnswer,
} from './format.ts';
import { hideUnneeded, type Judge } from './hide.ts';

/** The answers that `judge` needs, one to a line so that a reader can look them over before sharing them. */
export async function recordSnapshot(
  host: Host,
  answers: Answers,
  settings: Settings,
  agentVersion: string,
  judge: Judge,
): Promise<{ text: string; changed: string[] }> {
  const { assume, installed, binDir, apiServer, skip, warnOnly, extraPrograms, extraDnsNames, timeouts } = settings;
  const texts = (versions: Versions): Record<string, string> =>
    Object.fromEntries(Object.entries(versions).map(([name, version]) => [name, version.text]));
  const head: Omit<Snapshot, 'answers'> = redactAll({
    kind: SNAPSHOT_KIND,
    formatVersion: SNAPSHOT_FORMAT_VERSION,
    agentVersion,
    time: host.now().toISOString(),
    live: host.live,
    settings: {
      assume: texts(assume),
      installed: texts(installed),
      binDir,
      apiServer,
      skip: [...skip],
      warnOnly: [...warnOnly],
      extraPrograms: [...extraPrograms],
      extraDnsNames: [...extraDnsNames],
      dnsTimeoutMs: timeouts.dns,
    },
  });
  const entries = await Promise.all([...answers].map(async ([key, answer]) => [key, await stored(answer)]));
  const raw = JSON.parse(JSON.stringify(Object.fromEntries(entries)));
  const { answers: shown, changed } = await hideUnneeded({ ...head, answers: raw }, judge);
  const lines = answerLines(shown);
  const opening = JSON.stringify({ ...head, checksum: checksumOf(lines) }).slice(0, -1);
  return { text: `${opening},"answers":{\n${lines.join(',\n')}\n}}\n`, changed };
}

async function stored(answer: Answer): Promise<StoredAnswer> {
  try {
    if ('error' in answer) throw answer.error;
    // A probe that outlasted the run's deadline is not waited for again.
    const unfinished = new Promise((_, reject) => setImmediate(reject, new Error('it did not finish in time')));
    return { value: await Promise.race([answer.value, unfinished]) };
  } catch (error) {
    const gap =
      error instanceof NotApplicable ? 'not-applicable' : error instanceof NotCaptured ? 'not-captured' : 'cannot-look';
    return { gap, reason: messageOf(error) };
  }
}
