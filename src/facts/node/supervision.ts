import { place } from '../../model/evidence.ts';
import type { Problem } from '../../model/finding.ts';
import type { Version } from '../../model/version.ts';
import type { Startup } from '../launch/startup.ts';
import { lastSetting } from '../systemd/unit.ts';

const NO_LIMIT = /^(?:0+[a-z]*|infinity)$/;
const FEEDS_WATCHDOG_SINCE = 32;

/** Neither the kubelet nor a runtime goes to the background by itself. A wrapper may put it there. */
export function neverForks({ service: { unit, settings, start }, ending }: Startup): Problem[] {
  const type = lastSetting(settings, 'Service', 'Type');
  if (type?.value !== 'forking' || !ending?.daemon || ending.daemon.name !== start[0]?.program.value) return [];
  const timeout = settings.findLast(({ section, key }) => section === 'Service' && /^Timeout(?:Start)?Sec$/.test(key));
  if (NO_LIMIT.test(timeout?.value ?? '')) return [];
  return [
    {
      summary: `${unit.name} has Type=forking`,
      message: `With Type=forking, systemd waits for ${ending.daemon.name} to go to the background, which it never does. Each start of ${unit.name} times out, and systemd then stops it.`,
      evidence: [type.source],
      fix: `Remove Type=forking from ${place(type.source)}. Then run systemctl daemon-reload, and restart ${unit.name}.`,
    },
  ];
}

export function starvedWatchdog({ service: { settings, start }, ending }: Startup, kubelet?: Version): Problem[] {
  const watchdog = lastSetting(settings, 'Service', 'WatchdogSec');
  if (!watchdog || !/^\d/.test(watchdog.value) || NO_LIMIT.test(watchdog.value)) return [];
  // A wrapper may feed it.
  if (!kubelet || kubelet.minor >= FEEDS_WATCHDOG_SINCE || ending?.daemon?.name !== start[0]?.program.value) return [];
  return [
    {
      summary: `kubelet.service has WatchdogSec=${watchdog.value}`,
      message: `systemd will kill the kubelet after each start, as it never feeds the watchdog: WatchdogSec= needs kubelet 1.${FEEDS_WATCHDOG_SINCE}, and this is ${kubelet.text}.`,
      evidence: [watchdog.source],
      fix: `Remove WatchdogSec= from ${place(watchdog.source)}. Then run systemctl daemon-reload, and restart the kubelet.`,
    },
  ];
}
