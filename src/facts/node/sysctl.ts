import { matchesGlob } from '../../host/glob.ts';
import { type Files, ifCaptured } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Launch } from '../launch/launch.ts';
import { runsFirst, writesFirst } from '../launch/preparations.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { dropInFiles } from '../systemd/unit.ts';

const DIRECTORIES = ['/etc', '/run', '/usr/local/lib', '/usr/lib', '/lib'].map((prefix) => `${prefix}/sysctl.d`);

export interface SysctlValue {
  value: number;
  source: Evidence;
}

export interface Sysctl {
  key: string;
  path: string;
  /** Absent if the kernel lacks it, or it was not captured. */
  now?: SysctlValue;
  /** Absent if no file sets it. */
  atBoot?: SysctlValue;
}

export function readSysctls(files: Files, keys: readonly string[]): Sysctl[] {
  const assignments = bootAssignments(files);
  return keys.map((key) => {
    const path = `/proc/sys/${key.replaceAll('.', '/')}`;
    const text = ifCaptured(() => files.read(path).text)?.trim();
    // systemd lets a key that is spelt out win over any pattern.
    const atBoot =
      assignments.findLast((one) => one.key === key) ?? assignments.findLast((one) => matchesGlob(one.key, key));
    const now = text && /^-?\d+$/.test(text) ? { value: Number(text), source: { path, text } } : undefined;
    return { key, path, now, atBoot };
  });
}

function bootAssignments(files: Files): (SysctlValue & { key: string })[] {
  // systemd reads /etc/sysctl.conf only through a link in sysctl.d, which then comes later in this list.
  return ['/etc/sysctl.conf', ...dropInFiles(files, DIRECTORIES)]
    .flatMap((path) => optionalLines(files, path))
    .flatMap((source) => {
      const [, key, value] = /^-?([^\s=]+)\s*=\s*(-?\d+)(?:\s|$)/.exec(source.text) ?? [];
      return key ? [{ key: key.replace(/^\//, '').replaceAll('/', '.'), value: Number(value), source }] : [];
    });
}

/** Whether the unit itself gives the setting this value before its daemon starts. */
export function setsFirst(launch: Launch, { key, path, atBoot }: Sysctl, wanted: number): boolean {
  const words = launch.preparations.flatMap(({ program, args }) => (program === 'sysctl' ? args : []));
  const reloads =
    words.includes('--system') ||
    words.at(-1) === '-p' ||
    runsFirst(launch, 'systemd-sysctl') ||
    runsFirst(launch, 'systemctl', /^systemd-sysctl/);
  const loadsOwnFile = words.slice(0, -1).includes('-p') || words.some((word) => /^(?:--load=|-p\/)/.test(word));
  return Boolean(
    words.some((word) => word.replaceAll('/', '.') === `${key}=${wanted}`) ||
      (reloads && atBoot?.value === wanted) ||
      loadsOwnFile ||
      writesFirst(launch, path),
  );
}
