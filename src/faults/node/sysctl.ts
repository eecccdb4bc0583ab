import type { Sysctl } from '../../facts/node/sysctl.ts';
import { append, commentOut, type Fix, run } from '../../model/fix.ts';

/** Sorts after the 99-sysctl.conf through which /etc/sysctl.conf is read. */
const OWN_FILE = '/etc/sysctl.d/99-zz-kubelet.conf';

export type SysctlChange = Sysctl & { wanted: number };

export function assignments(changes: readonly SysctlChange[]): string[] {
  return changes.map(({ key, wanted }) => `${key}=${wanted}`);
}

/** Gives kernel settings their values, now and at every boot. */
export function howToSetSysctls(changes: readonly SysctlChange[]): Fix {
  const unsaved = changes.filter(({ atBoot, wanted }) => atBoot?.value !== wanted);
  // A line with a pattern also sets other keys, and loses to one that is spelt out.
  const edits = unsaved.flatMap(({ atBoot }) =>
    atBoot?.source.path.startsWith('/etc/') && !atBoot.source.text?.includes('*') ? [commentOut(atBoot.source)] : [],
  );
  const saving = unsaved.length > 0 ? [append(OWN_FILE, assignments(unsaved))] : [];
  return {
    text: `Set ${assignments(changes).join(', ')}, now and in /etc/sysctl.d.`,
    steps: [...edits, ...saving, run('sysctl', '-w', ...assignments(changes))],
  };
}
