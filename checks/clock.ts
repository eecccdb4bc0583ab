import { defineCheck, findingForGap } from '../src/facts/check.ts';
import { apiClockAheadMs, clockMatters, type TimeSync, timeSync } from '../src/facts/cluster/clock.ts';
import { attempt } from '../src/facts/fact.ts';
import { pass } from '../src/model/finding.ts';
import { type Fix, run } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
import { counted } from '../src/model/text.ts';

/** The API server backdates a new certificate by five minutes, and the OKD installer not at all. */
const TOLERATED_SKEW_MS = 60_000;
const RISK = 'With a wrong clock, new certificates look not yet valid, or good ones expired.';

const needs = { matters: clockMatters, sync: attempt(timeSync), apiAheadMs: apiClockAheadMs };

export default defineCheck({
  id: 'clock',
  title: "the clock is synchronised, and agrees with the API server's",
  scope: 'both',
  needs,
  judge({ sync, apiAheadMs }) {
    const skew =
      skewed(apiAheadMs, 'the API server', sync.value) ?? skewed(sync.value?.offsetMs, "chrony's sources", sync.value);
    if (skew) return skew;
    const agrees = apiAheadMs === undefined ? undefined : "agrees with the API server's";
    if (sync.gap) return agrees ? pass(`the clock ${agrees}`) : findingForGap(sync.gap);
    const { synchronised, service } = sync.value;
    if (synchronised) return pass(`the clock is synchronised${agrees ? `, and ${agrees}` : ''}`);
    return {
      cause: 'clock-not-synchronised',
      message: `${service ? `${service} is enabled, but has not set the clock` : 'No time service is enabled, and the clock is not synchronised'}. ${RISK}`,
      fix: clockFix(sync.value),
    };
  },
});

function skewed(aheadMs: number | undefined, reference: string, sync: TimeSync | undefined): Problem | undefined {
  if (aheadMs === undefined || !(Math.abs(aheadMs) > TOLERATED_SKEW_MS)) return undefined;
  const side = aheadMs > 0 ? 'behind' : 'ahead of';
  return {
    cause: aheadMs > 0 ? 'clock-behind' : 'clock-ahead',
    summary: `the clock is ${side} ${reference}`,
    message: `This host's clock is ${spanText(Math.abs(aheadMs))} ${side} ${reference}. ${RISK}`,
    fix: clockFix(sync),
  };
}

function spanText(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 120) return counted(minutes, 'minute');
  return minutes < 48 * 60 ? counted(Math.round(minutes / 60), 'hour') : counted(Math.round(minutes / 1440), 'day');
}

function clockFix(sync: TimeSync | undefined): Fix {
  if (!sync?.service)
    return { text: 'Install chrony or systemd-timesyncd, and turn it on with timedatectl set-ntp true.' };
  if (Math.abs(sync.offsetMs ?? 0) > TOLERATED_SKEW_MS)
    return {
      text: 'Make chrony step the clock, which it would otherwise slew for days.',
      steps: [run('chronyc', 'makestep')],
    };
  if (sync.synchronised)
    return { text: 'Give this host and the control plane the same time servers, and see which of the two is wrong.' };
  return {
    text: `Give ${sync.service} a time server that this host can reach on UDP port 123. Just after boot, it may only need a moment.`,
  };
}
