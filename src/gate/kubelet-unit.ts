export const KUBELET_PROPERTIES = 'ActiveState,SubState,MainPID,InvocationID,Job';

export interface KubeletUnit {
  /**
   * `queued`: it waits for other units. `preparing`: its `ExecStartPre=` commands run, the gate among them.
   * `down`: it has failed, or waits to be restarted.
   */
  phase: 'queued' | 'preparing' | 'up' | 'down' | 'stopped';
  /** New at each start. */
  invocation: string;
}

/** Reads what `systemctl show` prints for KUBELET_PROPERTIES. */
export function kubeletUnit(shown: string): KubeletUnit {
  const value = (property: string): string => new RegExp(`^${property}=(.*)$`, 'm').exec(shown)?.[1] ?? '';
  const [active, sub] = [value('ActiveState'), value('SubState')];
  const hasJob = Number.parseInt(value('Job'), 10) > 0;
  const phase = (): KubeletUnit['phase'] => {
    if (sub === 'auto-restart') return 'down';
    if (sub === 'start-pre') return 'preparing';
    if (Number(value('MainPID')) > 0 && (active === 'activating' || (active !== 'deactivating' && !hasJob)))
      return 'up';
    if (hasJob || active.endsWith('activating')) return 'queued';
    return active === 'failed' ? 'down' : 'stopped';
  };
  return { phase: phase(), invocation: value('InvocationID') };
}
