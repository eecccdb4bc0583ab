import { type Files, ifSeen } from '../../host/host.ts';

export interface Process {
  pid: number;
  name: string;
  /** The systemd service or scope that it runs in. */
  unit?: string;
}

export function processIds(files: Files): number[] {
  return (ifSeen(() => files.list('/proc')) ?? []).filter((name) => /^\d+$/.test(name)).map(Number);
}

export function processName(files: Files, pid: number): string {
  const read = (name: string): string | undefined => ifSeen(() => files.read(`/proc/${pid}/${name}`).text);
  return read('comm')?.trim() ?? read('cmdline')?.split('\0')[0]?.split('/').at(-1) ?? `process ${pid}`;
}

export function describeProcess(files: Files, pid: number): Process {
  const cgroups = ifSeen(() => files.read(`/proc/${pid}/cgroup`).text) ?? '';
  const unitIn = (hierarchy: RegExp): string | undefined =>
    hierarchy
      .exec(cgroups)?.[1]
      ?.split('/')
      .find((part) => /\.(?:service|scope)$/.test(part));
  return { pid, name: processName(files, pid), unit: unitIn(/^0::(.*)/m) ?? unitIn(/^\d+:name=systemd:(.*)/m) };
}

/** Each open file of a process, as its descriptor and what that links to. */
export function* openFiles(files: Files, pid: number): Generator<[string, string]> {
  for (const descriptor of ifSeen(() => files.list(`/proc/${pid}/fd`)) ?? []) {
    yield [descriptor, ifSeen(() => files.readLink(`/proc/${pid}/fd/${descriptor}`)) ?? ''];
  }
}
