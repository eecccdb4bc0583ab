import type { Files } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';

export interface Process {
  pid: number;
  name: string;
  /** The systemd service or scope that it runs in. */
  unit?: string;
}

/** Any process may end, or be closed to us, while we look at it. */
export function whileItLasts<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (error instanceof CannotLook) return undefined;
    throw error;
  }
}

export function processIds(files: Files): number[] {
  return (whileItLasts(() => files.list('/proc')) ?? []).filter((name) => /^\d+$/.test(name)).map(Number);
}

export function processName(files: Files, pid: number): string {
  const read = (name: string): string | undefined => whileItLasts(() => files.read(`/proc/${pid}/${name}`).text);
  return read('comm')?.trim() ?? read('cmdline')?.split('\0')[0]?.split('/').at(-1) ?? `process ${pid}`;
}

export function describeProcess(files: Files, pid: number): Process {
  const cgroups = whileItLasts(() => files.read(`/proc/${pid}/cgroup`).text) ?? '';
  const unitIn = (hierarchy: RegExp): string | undefined =>
    hierarchy
      .exec(cgroups)?.[1]
      ?.split('/')
      .find((part) => /\.(?:service|scope)$/.test(part));
  return { pid, name: processName(files, pid), unit: unitIn(/^0::(.*)/m) ?? unitIn(/^\d+:name=systemd:(.*)/m) };
}

/** Each open file of a process, as its descriptor and what that links to. */
export function* openFiles(files: Files, pid: number): Generator<[string, string]> {
  for (const descriptor of whileItLasts(() => files.list(`/proc/${pid}/fd`)) ?? []) {
    yield [descriptor, whileItLasts(() => files.readLink(`/proc/${pid}/fd/${descriptor}`)) ?? ''];
  }
}
