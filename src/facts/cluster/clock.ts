import { exists } from '../../host/host.ts';
import { programOutput } from '../../host/probes/program.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import { type Fact, optional } from '../fact.ts';
import { kubeletInstalled, unmodelledKubelet } from '../kubelet/launch.ts';
import { stage } from '../kubelet/stage.ts';
import { enabledUnits } from '../systemd/unit.ts';
import { apiContact } from './api-server.ts';

export interface TimeSync {
  synchronised: boolean;
  /** The enabled unit that keeps the time. */
  service?: string;
  /** How far chrony still has to move the clock. */
  offsetMs?: number;
}

const TIME_SERVICES = /^(?:chronyd?|ntpd?|ntpsec|openntpd|systemd-timesyncd|ntpd-rs|phc2sys|timemaster)\.service$/;

/** A clock matters where certificates are checked or made. */
export const clockMatters: Fact<true> = async ({ host, settings, get }) => {
  if (!host.live) throw new NotApplicable('needs a running host');
  if (settings.installConfig !== undefined) return true as const;
  if (!(await get(unmodelledKubelet))) await get(kubeletInstalled);
  if ((await get(optional(stage))) === 'standalone') throw new NotApplicable('the kubelet is standalone');
  return true as const;
};

export const timeSync: Fact<TimeSync> = async ({ host, get }) => {
  await get(clockMatters);
  const service = [...(await get(enabledUnits))].find((unit) => TIME_SERVICES.test(unit));
  if (exists(host, '/run/systemd/timesync/synchronized')) return { synchronised: true, service };
  if (service?.startsWith('chrony')) {
    const { exitCode, stdout } = await host.probe(programOutput, {
      program: 'chronyc',
      args: ['-n', '-c', 'tracking'],
      timeoutMs: 2000,
    });
    const fields = stdout.trim().split(',');
    if (exitCode === 0)
      return { synchronised: fields.at(-1) !== 'Not synchronised', service, offsetMs: Number(fields[4]) * 1000 };
  }
  if (!exists(host, '/run/systemd/system')) throw new NotApplicable('systemd is not running');
  // `show` would be plainer, but needs systemd 239.
  const { stdout } = await host.probe(programOutput, { program: 'timedatectl', args: ['status'], timeoutMs: 2000 });
  const answer = /synchronized: (yes|no)/.exec(stdout)?.[1];
  if (!answer) throw new CannotLook('timedatectl does not say whether the clock is synchronised');
  return { synchronised: answer === 'yes', service };
};

/** How far the API server's clock is ahead of ours. */
export const apiClockAheadMs: Fact<number | undefined> = async ({ settings, get }) => {
  await get(clockMatters);
  return settings.installConfig === undefined ? (await get(optional(apiContact)))?.contact.aheadMs : undefined;
};
