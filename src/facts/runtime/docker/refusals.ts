import type { FileText } from '../../../host/host.ts';
import type { Evidence, Sourced } from '../../../model/evidence.ts';
import { flagNames } from '../daemon.ts';
import type { FileRefusal } from '../file-refusal.ts';
import { at, entriesOf, exactly, type SyntaxSlip } from '../syntax/node.ts';
import { compare, type Stray } from '../syntax/schema.ts';
import type { Docker } from './config.ts';
import { DAEMON_JSON, FLAG_KEYS } from './options.ts';
import { dockerHas } from './releases.ts';

/** Why dockerd exits over its settings. */
export type DockerRefusal =
  | FileRefusal
  | { kind: 'unknown-flag'; flag: Required<Sourced<string>>; meant: string }
  | { kind: 'unknown-key'; stray: Stray }
  | { kind: 'given-twice'; key: string; inFile: Evidence; flag: Required<Sourced<string>> }
  | { kind: 'unknown-driver'; option: Required<Sourced<string>> };

export function dockerRefusal(
  docker: Docker,
  content: FileText,
  error: SyntaxSlip | undefined,
): DockerRefusal | undefined {
  const { file, root } = docker;
  if (content.text === undefined && (file.source || !content.missing)) {
    return { kind: 'unreadable', path: file.value, problem: content.problem, namedBy: file.source };
  }
  if (error && content.text?.trim() === '')
    return { kind: 'syntax', error: { ...error, reason: 'it is empty', kind: 'empty' } };
  if (error) return { kind: 'syntax', error };
  const [wrong] = root ? compare(root, DAEMON_JSON, exactly).wrong : [];
  return wrong
    ? { kind: 'wrong-type', wrong }
    : (misspeltFlag(docker) ?? misspeltKey(docker) ?? givenTwice(docker) ?? badExecOption(docker));
}

/** Docker checks the keys inside an unknown table, not the table's own name. */
export function unknownKeys({ root }: Docker): Stray[] {
  const strays = root ? compare(root, DAEMON_JSON, exactly).strays : [];
  return strays.filter(({ keys, node }) => keys.length === 1 && !node.entries);
}

/** It also takes the name of any flag as a key. No release has one that differs from another by a mere slip. */
function isRefused(docker: Docker, { keys: [key = ''], meant }: Stray): boolean {
  if (FLAG_KEYS.has(key)) return false;
  return dockerHas(docker, 'keysAreKnown') || meant !== undefined || /[^a-z0-9-]|cgroup-?driver/.test(key);
}

/** Only the slips that no release takes: a key of daemon.json where its flag is named otherwise, and the kubelet's flag. */
function misspeltFlag({ launch }: Docker): DockerRefusal | undefined {
  for (const flag of flagNames(launch)) {
    if (flag.value === 'cgroup-driver') return { kind: 'unknown-flag', flag, meant: 'exec-opt native.cgroupdriver' };
    const [meant] =
      [...FLAG_KEYS].find(([name, key]) => name.length > 1 && key === flag.value && key.endsWith('s')) ?? [];
    if (meant) return { kind: 'unknown-flag', flag, meant };
  }
  return undefined;
}

function misspeltKey(docker: Docker): DockerRefusal | undefined {
  const stray = unknownKeys(docker).find((one) => isRefused(docker, one));
  return stray && { kind: 'unknown-key', stray };
}

function givenTwice({ launch, root }: Docker): DockerRefusal | undefined {
  if (entriesOf(root).length === 0) return undefined;
  for (const { value, source } of launch.args) {
    const [flag = '', long, short] = /^--([\w-]+)|^-([a-zA-Z])/.exec(value) ?? [];
    const name = long ?? short ?? '';
    const key = FLAG_KEYS.get(name) ?? name;
    // The runtimes of both are taken together.
    const node = flag && key !== 'runtimes' ? at(root, [key]) : undefined;
    if (node) return { kind: 'given-twice', key, inFile: node.source, flag: { value: flag, source } };
  }
  return undefined;
}

/** The last `native.cgroupdriver=` counts. */
export function driverOption({ values }: Docker): Required<Sourced<string>> | undefined {
  const option = values('exec-opts').findLast(({ value }) => /^\s*native\.cgroupdriver\s*=/i.test(value));
  return option && { ...option, value: option.value.slice(option.value.indexOf('=') + 1).trim() };
}

function badExecOption(docker: Docker): DockerRefusal | undefined {
  const option = driverOption(docker);
  return option && !['systemd', 'cgroupfs', ''].includes(option.value) ? { kind: 'unknown-driver', option } : undefined;
}
