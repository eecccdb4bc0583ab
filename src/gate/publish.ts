import type { Log } from '../model/log.ts';
import type { Report } from '../model/report.ts';
import { entriesOf, HEADLINE_KEY, type Level, levelOf, PRIORITIES, unsaid } from './journal.ts';
import { loginText, noticeText, troubleText } from './messages.ts';
import type { GateReport, Occasion } from './outcome.ts';
import type { GateState, Memory } from './state.ts';

export interface Outlets {
  state: GateState;
  log: Record<Level, Log['warn']>;
  toJson(report: Report): string;
}

/** Hands a verdict to the journal, to people and to the next run. */
export function publish(report: GateReport, { state, log, toJson }: Outlets): void {
  const last = state.memory;
  const entries = entriesOf(report);
  const news = unsaid(entries, last?.said);
  for (const { level, text } of news) log[level]({}, text);
  state.put('report.json', toJson(report));
  state.putLoginMessage(loginText(report));
  // A held kubelet is let try now and then, which is no news either time.
  const retrying =
    ['held', 'trying'].includes(report.gate.action) && news.every(({ key }) => key.startsWith(HEADLINE_KEY));
  const headlines = retrying ? (last?.said.filter((key) => key.startsWith(HEADLINE_KEY)) ?? []) : [];
  const { occasion } = report.gate;
  const memory: Memory = { occasion, said: [...new Set([...entries.map(({ key }) => key), ...headlines])] };
  state.put('memory.json', JSON.stringify(memory));
  if (occasion !== 'start') return;

  const notice = noticeText(report);
  const repeated = last?.occasion === 'start' && news.length === 0;
  state.put('notice', notice && `<${PRIORITIES[repeated ? 'notice' : levelOf(report)]}>${notice}\n`);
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
