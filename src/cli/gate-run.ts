import type { Clock } from '../gate/attempts.ts';
import type { KubeletUnit } from '../gate/kubelet-unit.ts';
import { gateReport, type Occasion } from '../gate/outcome.ts';
import { failOpen, type Outlets, publish } from '../gate/publish.ts';
import { decideStart, type Start } from '../gate/start.ts';
import type { GateState } from '../gate/state.ts';
import { messageOf } from '../model/errors.ts';
import { redact } from '../model/redact.ts';
import { EXIT } from '../model/report.ts';
import { printable } from '../model/text.ts';
import { jsonReport } from '../report/json.ts';
import { look } from './gate-look.ts';
import { clockUntil, type Systemd } from './gate-systemd.ts';
import { type InspectionOptions, prepareRun } from './inspection.ts';
import { openLog } from './log.ts';

/** The units allow 20 s. Ending sooner keeps the findings of the checks that did finish. */
const DEADLINE_MS = 17_000;
/** How long slow checks may put off a try of the kubelet that is due. */
const OVERDUE_MS = 8000;

const NO_KUBELET: KubeletUnit = { phase: 'stopped', invocation: '' };

export interface Surroundings {
  state: GateState;
  /** Absent when the gate is only being tried out. */
  systemd?: Systemd;
  signal: AbortSignal;
}

/** One run of the gate. Returns the exit status. */
export async function runGate(options: InspectionOptions, occasion: Occasion, where: Surroundings): Promise<number> {
  const { state, systemd, signal } = where;
  const clock = clockUntil(signal);
  const kubeletNow = async (): Promise<KubeletUnit> => (await systemd?.kubelet()) ?? NO_KUBELET;
  const waits = ({ phase }: KubeletUnit): boolean => occasion === 'start' && phase === 'preparing';
  let [kubelet, log] = await Promise.all([kubeletNow(), openLog(options.logLevel ?? 'notice')]);
  const outlets: Outlets = { state, log, toJson: jsonReport };
  try {
    const run = await prepareRun(options, withDeadline(clock, state.start));
    let seen = await look(run, occasion, kubelet, state);
    const before = kubelet;
    kubelet = await kubeletNow();
    // A start that began meanwhile has joined this run, and needs a look of its own.
    if (waits(kubelet) && (!waits(before) || kubelet.invocation !== before.invocation) && !run.signal.aborted)
      seen = await look(run, occasion, kubelet, state);
    if (signal.aborted) throw new Error('the gate was stopped');

    const { report, hurried } = seen;
    if (!waits(kubelet)) {
      publish(gateReport(report, run.settings, occasion, await presentStart(kubelet, where)), outlets);
      return EXIT.ok;
    }
    const { invocation } = kubelet;
    const circumstances = { invocation, now: clock.now(), previous: state.start, exited: state.exited };
    const start = { ...decideStart(report, run.settings, circumstances), hurried };
    // First, so that the kubelet is never held without the reason on show.
    publish(gateReport(report, run.settings, occasion, start), outlets);
    state.answer(start);
    if (start.action === 'held') await Promise.all([systemd?.forgetFailures(), systemd?.startWatching()]);
    return EXIT.ok;
  } catch (error) {
    if (waits(kubelet))
      state.answer({ invocation: kubelet.invocation, at: clock.now(), action: 'passed', predictedExits: [] });
    failOpen(printable(redact(messageOf(error))), occasion, outlets);
    return EXIT.trouble;
  }
}

/** What the gate did with the kubelet's present start, if that still describes the kubelet. */
async function presentStart({ phase, invocation }: KubeletUnit, where: Surroundings): Promise<Start | undefined> {
  const { start } = where.state;
  if (start?.invocation !== invocation || phase === 'stopped') return undefined;
  if (start.action === 'held') return phase !== 'up' && (await where.systemd?.isWatching()) ? start : undefined;
  return phase === 'up' ? start : { ...start, stayedUp: false };
}

/** Not AbortSignal.timeout, whose signal Node may collect before it fires. */
function withDeadline({ signal, now }: Clock, previous: Start | undefined): AbortSignal {
  const untilTry = (previous?.heldUntil ?? Number.POSITIVE_INFINITY) - now();
  const deadline = new AbortController();
  setTimeout(() => deadline.abort(), Math.min(DEADLINE_MS, Math.max(untilTry, 0) + OVERDUE_MS)).unref();
  return AbortSignal.any([signal, deadline.signal]);
}
