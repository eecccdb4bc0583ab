import { uptime } from 'node:os';
import type { Log } from '../model/log.ts';
import type { Report } from '../model/report.ts';
import type { Examination } from './attempts.ts';
import { entriesOf, type Level, levelOf, PRIORITIES, unsaid } from './journal.ts';
import { loginText, noticeText, troubleText } from './messages.ts';
import type { Occasion } from './outcome.ts';
import type { GateState, Memory } from './state.ts';

export interface Outlets {
  state: GateState;
  log: Record<Level, Log['warn']>;
  toJson(report: Report): string;
}

/** Hands a verdict to the journal, to people, to the next run and to the kubelet's drop-in. */
export function publish(
  { report, fullRun }: Examination,
  last: Memory | undefined,
  { state, log, toJson }: Outlets,
): void {
  const { occasion, held, holdingChecks } = report.gate;
  const entries = entriesOf(report);
  const news = unsaid(entries, last?.said);
  for (const { level, text } of news) log[level]({}, text);
  if (fullRun) {
    state.put('report.json', toJson(report));
    state.putLoginMessage(loginText(report));
  }
  const memory: Memory = {
    occasion,
    said: fullRun ? entries.map(({ key }) => key) : [...(last?.said ?? []), ...news.map(({ key }) => key)],
    holdingChecks: held ? holdingChecks : [],
    endedAt: uptime() * 1000,
    fullRun: fullRun ?? last?.fullRun ?? { endedAt: 0, tookMs: 0 },
  };
  state.put('memory.json', JSON.stringify(memory));
  if (occasion !== 'start') return;

  const notice = noticeText(report);
  const repeated = last?.occasion === 'start' && news.every(({ level }) => level !== 'error');
  state.put('notice', notice && `<${PRIORITIES[repeated ? 'notice' : levelOf(report)]}>${notice}\n`);
  // Last of all, so that the kubelet is never held without the reason on show.
  if (held) state.put('hold', `${report.time}\n`);
}

/** Says that there is no verdict, and removes what an earlier one left. */
export function failOpen(reason: string, occasion: Occasion, { state, log }: Outlets): void {
  log.error({}, `nothing was checked, and the kubelet is not held: ${reason}`);
  const now = new Date();
  state.put('report.json', undefined);
  state.put('memory.json', undefined);
  state.putLoginMessage(troubleText(now, 'see sudo journalctl -t kubelet-preflight'));
  if (occasion === 'start') state.put('notice', `<${PRIORITIES.warn}>${troubleText(now, reason)}\n`);
}
