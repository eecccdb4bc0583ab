// Settings that systemd takes, and under which a daemon does not stay up.
import type { Startup } from '../../facts/launch/startup.ts';
import type { UnitSetting } from '../../facts/syntax/unit-file.ts';
import type { Service } from '../../facts/systemd/service.ts';
import { isOn, lastSetting } from '../../facts/systemd/unit.ts';
import type { Problem } from '../../model/problem.ts';
import type { Version } from '../../model/version.ts';
import { thenRestart, withoutSetting } from './problem.ts';

const NO_LIMIT = /^(?:0+[a-z]*|infinity)$/;
const FEEDS_WATCHDOG_SINCE = 32;
const OPENS_A_WAY = /^(?:ReadWrite|Bind(?:ReadOnly)?Paths|StateDirectory)/;

/** A warning about a setting whose fix is to remove it. */
export function harmful({ unit }: Service, setting: UnitSetting, cause: Problem['cause'], message: string): Problem {
  const summary = `${unit.name} has ${setting.key}=${setting.value}`;
  return { cause, summary, message, evidence: [setting.source], fix: thenRestart(unit.name, withoutSetting(setting)) };
}

function fatal(...about: Parameters<typeof harmful>): Problem[] {
  return [{ ...harmful(...about), stops: 'kubelet' }];
}

/** What hardening guides add to every service, and a kubelet cannot work under. */
export function fatalHardening(service: Service): Problem[] {
  const [start, devices, system] = ['ExecStart', 'PrivateDevices', 'ProtectSystem'].map((key) =>
    lastSetting(service.settings, 'Service', key),
  );
  // A command that starts with "+" runs outside the sandbox.
  if (/^[-@:]*\+/.test(start?.value ?? '') || service.settings.some(({ key }) => OPENS_A_WAY.test(key))) return [];
  const exits = (setting: UnitSetting, cause: Problem['cause'], does: string): Problem[] =>
    fatal(service, setting, cause, `The kubelet will exit at start, because ${setting.key}=${setting.value} ${does}.`);
  return [
    ...(devices && isOn(devices) ? exits(devices, 'kmsg-missing', 'keeps it from /dev/kmsg') : []),
    ...(system?.value === 'strict' ? exits(system, 'disk-read-only', 'makes its own directories read-only') : []),
  ];
}

/** Neither the kubelet nor a runtime goes to the background by itself. A wrapper may put it there. */
export function neverForks({ service, ending }: Startup): Problem[] {
  const { unit, settings, start } = service;
  const type = lastSetting(settings, 'Service', 'Type');
  if (type?.value !== 'forking' || !ending?.daemon || ending.daemon.name !== start[0]?.program.value) return [];
  const timeout = settings.findLast(({ section, key }) => section === 'Service' && /^Timeout(?:Start)?Sec$/.test(key));
  if (NO_LIMIT.test(timeout?.value ?? '')) return [];
  const message = `With Type=forking, systemd waits for ${ending.daemon.name} to go to the background, which it never does. Each start of ${unit.name} times out, and systemd then stops it.`;
  return fatal(service, type, 'unit-times-out', message);
}

export function starvedWatchdog({ service, ending }: Startup, kubelet?: Version): Problem[] {
  const watchdog = lastSetting(service.settings, 'Service', 'WatchdogSec');
  if (!watchdog || !/^\d/.test(watchdog.value) || NO_LIMIT.test(watchdog.value)) return [];
  // A wrapper may feed it.
  if (!kubelet || kubelet.minor >= FEEDS_WATCHDOG_SINCE || ending?.daemon?.name !== service.start[0]?.program.value)
    return [];
  const message = `systemd will kill the kubelet after each start, as it never feeds the watchdog: WatchdogSec= needs kubelet 1.${FEEDS_WATCHDOG_SINCE}, and this is ${kubelet.text}.`;
  return fatal(service, watchdog, 'unit-times-out', message);
}
