import { exists } from '../../host/host.ts';
import { programOutput } from '../../host/probes/program.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import { factFamily } from '../fact.ts';

/** What the running systemd says of a unit. */
export interface UnitState {
  /** `loaded`, `not-found`, `masked`, `bad-setting` */
  load: string;
  /** `active`, `activating`, `inactive`, `failed` */
  active: string;
  /** `running`, `auto-restart`, `start-pre`, `exited`, `dead` */
  sub: string;
  result: string;
  /** 0 when no main process runs. */
  mainPid: number;
  exitStatus: number;
  restarts: number;
  /** Microseconds from boot to the latest start of the main process; 0 if it never started. */
  startedAfterBoot: number;
  needsReload: boolean;
}

const PROPERTIES =
  'LoadState,ActiveState,SubState,Result,MainPID,ExecMainStatus,NRestarts,ExecMainStartTimestampMonotonic,NeedDaemonReload';

/** Nearly every run asks for some of these, so they share one process. */
const USUAL_UNITS = ['kubelet.service', 'containerd.service', 'crio.service', 'docker.service', 'cri-docker.service'];

/** Does not apply in a tree, or where systemd is not running. */
export const unitState = factFamily(async ({ host }, name): Promise<UnitState> => {
  if (!host.live) throw new NotApplicable('needs a running host');
  if (!exists(host, '/run/systemd/system')) throw new NotApplicable('systemd is not running');
  const units = USUAL_UNITS.includes(name) ? USUAL_UNITS : [name];
  const args = ['show', `--property=${PROPERTIES}`, '--', ...units];
  const { exitCode, stdout, stderr, trouble } = await host.probe(programOutput, { program: 'systemctl', args });
  const block = stdout.split('\n\n')[units.indexOf(name)];
  if (exitCode !== 0 || !block) throw new CannotLook(`systemctl ${trouble ?? `failed: ${stderr.trim()}`}`);
  const value = (property: string): string => new RegExp(`^${property}=(.*)$`, 'm').exec(block)?.[1] ?? '';
  return {
    load: value('LoadState'),
    active: value('ActiveState'),
    sub: value('SubState'),
    result: value('Result'),
    mainPid: Number(value('MainPID')),
    exitStatus: Number(value('ExecMainStatus')),
    restarts: Number(value('NRestarts')),
    startedAfterBoot: Number(value('ExecMainStartTimestampMonotonic')),
    needsReload: value('NeedDaemonReload') === 'yes',
  };
});
