import { messageOf, NotApplicable, NotCaptured } from '../../model/errors.ts';
import { redact, redactAll } from '../../model/redact.ts';
import type { Settings } from '../../model/settings.ts';
import type { Host } from '../host.ts';
import type { Answer, Answers } from '../remembering.ts';
import { SNAPSHOT_FORMAT_VERSION, SNAPSHOT_KIND, type Snapshot, type StoredAnswer } from './format.ts';

/** Every answer that the host gave, redacted, one to a line so that a reader can look it over before sharing it. */
export async function snapshotText(
  host: Host,
  answers: Answers,
  settings: Settings,
  agentVersion: string,
): Promise<string> {
  const { assume, binDir, apiServer, skip, warnOnly, extraPrograms, extraDnsNames, timeouts } = settings;
  const versions = Object.fromEntries(Object.entries(assume).map(([name, version]) => [name, version.text]));
  const head: Omit<Snapshot, 'answers'> = redactAll({
    kind: SNAPSHOT_KIND,
    formatVersion: SNAPSHOT_FORMAT_VERSION,
    agentVersion,
    time: host.now().toISOString(),
    live: host.live,
    settings: {
      assume: versions,
      binDir,
      apiServer,
      skip: [...skip],
      warnOnly: [...warnOnly],
      extraPrograms: [...extraPrograms],
      extraDnsNames: [...extraDnsNames],
      dnsTimeoutMs: timeouts.dns,
    },
  });
  const lines = await Promise.all(
    [...answers].map(
      async ([key, answer]) => `${JSON.stringify(redact(key))}:${JSON.stringify(redactAll(await stored(answer)))}`,
    ),
  );
  return `${JSON.stringify(head).slice(0, -1)},"answers":{\n${lines.sort().join(',\n')}\n}}\n`;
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
