import { place } from '../../model/evidence.ts';
import type { Problem } from '../../model/finding.ts';
import type { Service } from '../systemd/service.ts';
import { isOn, lastSetting } from '../systemd/unit.ts';

interface Harm {
  key: string;
  /** The harmful value, where it is not "yes". */
  value?: string;
  /** Completes "The kubelet will exit at start, because KEY=VALUE ...". */
  does: string;
}

/** What hardening guides add to every service, and a kubelet cannot work under. */
const HARMS: readonly Harm[] = [
  { key: 'PrivateDevices', does: 'keeps it from /dev/kmsg' },
  { key: 'ProtectSystem', value: 'strict', does: 'makes its own folders read-only' },
];
const OPENS_A_WAY = /^(?:ReadWrite|Bind(?:ReadOnly)?Paths|StateDirectory)/;

/** Settings of the kubelet's unit that systemd takes, and the kubelet does not survive. */
export function fatalHardening({ settings }: Service): Problem[] {
  // A command that starts with "+" runs outside the sandbox.
  const isExempt = /^[-@:]*\+/.test(lastSetting(settings, 'Service', 'ExecStart')?.value ?? '');
  if (isExempt || settings.some(({ key }) => OPENS_A_WAY.test(key))) return [];
  return HARMS.flatMap(({ key, value, does }) => {
    const setting = lastSetting(settings, 'Service', key);
    if (!setting || !(value ? setting.value === value : isOn(setting))) return [];
    return {
      summary: `kubelet.service has ${key}=${setting.value}`,
      message: `The kubelet will exit at start, because ${key}=${setting.value} ${does}.`,
      evidence: [setting.source],
      fix: `Remove ${key}= from ${place(setting.source)}. Then run systemctl daemon-reload, and restart the kubelet.`,
    };
  });
}
