// No list of patterns knows every secret. So a snapshot hides every word that it can: it is checked again with its
// words hidden, and shows only those without which a result changes.
import { setImmediate } from 'node:timers/promises';
import { LIMITS } from '../../model/limits.ts';
import { redact } from '../../model/redact.ts';
import type { Report } from '../../model/report.ts';
import type { Host } from '../host.ts';
import { answerKey } from '../remembering.ts';
import type { Snapshot, StoredAnswer } from './format.ts';
import { type Mask, masker } from './masks.ts';
import { snapshotHost } from './replay.ts';
import { vocabulary } from './vocabulary.ts';
import { partsOf, wordsOf } from './words.ts';

/** Asks a host all that the snapshot must answer, and gives the reports that must not change, the main one first; or `only` one of them. */
export type Judge = (host: Host, only?: number) => AsyncIterable<Report>;

type Answers = Snapshot['answers'];

/** Ports, sizes and durations; versions and IPv4 addresses; the parts of a time. */
const FIGURE =
  /^(?:\d{1,5}(?:[kKMGTP]i?)?|(?:\d{1,4}(?:ms|[hms])){1,3}|v?\d{1,3}(?:\.\d{1,3}){1,3}|\d{4}-\d\d-\d\d(?:T\d\d)?|\d\d(?:\.\d{3})?Z)$/;

/** Not the command line or the mounts, which people write. */
const KERNEL_TABLE = /^read \/(?:sys\/|proc\/(?:sys\/|(?:meminfo|swaps|filesystems|cgroups|uptime)$))/;

/** `changed` names the checks whose status could not be kept. */
export async function hideUnneeded(raw: Snapshot, judge: Judge): Promise<{ answers: Answers; changed: string[] }> {
  const mask = masker(publicWords(raw.answers));

  async function replay(answers: Answers, only?: number) {
    const [asked, reports] = [new Set<string>(), [] as Report[]];
    // A replay never waits, so a signal would not be heard otherwise.
    await setImmediate();
    for await (const report of judge(snapshotHost({ ...raw, answers }, asked), only)) reports.push(report);
    return { reports, answers: Object.fromEntries(Object.entries(answers).filter(([key]) => asked.has(key))) };
  }
  const masked = (applies: (mask: Mask) => boolean): Answers => rewritten(raw.answers, (text) => mask(text, applies));
  const hiding = (masks: ReadonlySet<Mask>): Answers => masked((one) => masks.has(one));

  const possible = new Set<Mask>();
  let best = await replay(masked((one) => !possible.add(one)));
  const wanted = best.reports.map(essence);
  const named = new Set(wordsOf(wanted.join(' ')));
  let masks = [...possible].filter((one) => !named.has(one.slice(one.indexOf(' ') + 1)));
  let trials = 0;

  // The search goes by one report at a time, which costs a fraction of them all. The main one finds nearly everything.
  for (let differing = 0; differing >= 0 && trials <= LIMITS.snapshotTrials; ) {
    masks = await harmless(masks, async (tried) => {
      if (++trials > LIMITS.snapshotTrials) return true;
      const [report] = (await replay(hiding(tried), differing)).reports;
      return report !== undefined && essence(report) === wanted[differing];
    });
    best = await replay(hiding(new Set(masks)));
    differing = best.reports.findIndex((report, index) => essence(report) !== wanted[index]);
  }

  // Only a recognised secret, or the limit, hides a word without a trial.
  if (trials <= LIMITS.snapshotTrials && ![...possible].some((one) => one.startsWith('line ')))
    return { answers: best.answers, changed: [] };
  const [truth] = (await replay(raw.answers, 0)).reports;
  const changed = truth?.checks.filter(({ status }, index) => status !== best.reports[0]?.checks[index]?.status);
  return { answers: best.answers, changed: changed?.map(({ id }) => id) ?? [] };
}

/** As many of `masks` as `keepsResults` accepts together, found by halving. */
async function harmless(masks: Mask[], keepsResults: (masks: Set<Mask>) => Promise<boolean>): Promise<Mask[]> {
  let accepted: Mask[] = [];
  async function add(more: Mask[]): Promise<void> {
    const together = accepted.concat(more);
    if (await keepsResults(new Set(together))) accepted = together;
    else if (more.length > 1) {
      await add(more.slice(0, more.length >> 1));
      await add(more.slice(more.length >> 1));
    }
  }
  await add(masks);
  return accepted;
}

/** What hiding must leave as it is. The other fields of a finding quote whole lines, with whatever else is on them. */
function essence({ host, checks, gate }: Report): string {
  const findings = checks.flatMap(({ id, findings }) =>
    findings.map(({ status, summary, effect, basis, cause, neverHolds, evidence }) =>
      [
        id,
        status,
        summary,
        effect,
        basis,
        cause,
        neverHolds,
        ...evidence.flatMap(({ path, line }) => [path, line]),
      ].join(' '),
    ),
  );
  return [JSON.stringify([host, gate]), ...findings].join('\n');
}

/** The agent's own words, the names of files that exist, and the kernel's own tables. */
function publicWords(answers: Answers): (word: string) => boolean {
  const texts = Object.entries(answers).flatMap(([key, answer]) => {
    if ('gap' in answer) return [];
    const { type, realPath, text } = (answer.value ?? {}) as Record<string, string | undefined>;
    if (key.startsWith('list ')) return answer.value as string[];
    if (key.startsWith('stat ') && type !== 'missing') return [key, realPath ?? ''];
    if (!key.startsWith('read ') || text === undefined) return [];
    return KERNEL_TABLE.test(key) ? [key, text] : [key];
  });
  const [ofHost, ofAgent] = [new Set(texts.flatMap(wordsOf)), new Set(vocabulary.split(' '))];
  const isAgents = (word: string): boolean => /^\D/.test(word) && partsOf(word).every((part) => ofAgent.has(part));
  return (word) => ofHost.has(word) || FIGURE.test(word) || isAgents(word);
}

/**
 * A question may hold words from a file, so each answer is offered under every form that its question may now have.
 * Only those that a replay asks are stored.
 */
function rewritten(answers: Answers, rewrite: (text: string) => string): Answers {
  const deeply = (value: unknown): unknown => {
    if (typeof value === 'string') return rewrite(value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(deeply);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [rewrite(key), deeply(item)]));
  };
  const question = (key: string): string => {
    const [, kind, id = '', input] = /^(digest|probe) (\S+) (.*)$/s.exec(key) ?? [];
    return kind && input ? answerKey(kind, id, deeply(JSON.parse(input))) : rewrite(key);
  };
  return Object.fromEntries(
    Object.entries(answers).flatMap(([key, answer]) => {
      const stored = deeply(answer) as StoredAnswer;
      return [key, question(key)].map((form) => [redact(form), stored]);
    }),
  );
}
