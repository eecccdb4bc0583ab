import type { FileText } from '../../../host/host.ts';
import { place, type Sourced } from '../../../model/evidence.ts';
import { nearest } from '../../../model/text.ts';
import { within } from '../../../model/version.ts';
import { flagNames } from '../daemon.ts';
import { type Fault, refusal, unknownFlag, unparsable, unreadable, wronglyTyped } from '../fault.ts';
import { at, entriesOf, exactly, type SyntaxProblem } from '../syntax/node.ts';
import { compare, type Stray } from '../syntax/schema.ts';
import type { Docker } from './config.ts';
import { DAEMON_JSON, FLAG_KEYS, KEYS_KNOWN_FOR } from './options.ts';

export function dockerRefusal(docker: Docker, content: FileText, error: SyntaxProblem | undefined): Fault | undefined {
  const { file, root } = docker;
  if (content.text === undefined && (file.source || !content.missing)) {
    return unreadable('Docker', file.value, content.problem, file.source);
  }
  if (error && content.text?.trim() === '') {
    return unparsable('Docker', { ...error, reason: 'it is empty', fix: `Write {} in ${file.value}, or remove it.` });
  }
  if (error) return unparsable('Docker', error);
  const [wrong] = root ? compare(root, DAEMON_JSON, exactly).wrong : [];
  return wrong
    ? wronglyTyped('Docker', wrong)
    : (misspeltFlag(docker) ?? misspeltKey(docker) ?? givenTwice(docker) ?? badExecOption(docker));
}

/** Docker checks the keys inside an unknown table, not the table's own name. */
export function unknownKeys({ root }: Docker): Stray[] {
  const strays = root ? compare(root, DAEMON_JSON, exactly).strays : [];
  return strays.filter(({ keys, node }) => keys.length === 1 && !node.entries);
}

/** It also takes the name of any flag as a key. No release has one that differs from another by a mere slip. */
function isRefused({ version }: Docker, { keys: [key = ''], meant }: Stray): boolean {
  if (FLAG_KEYS.has(key)) return false;
  return (version && within(version, KEYS_KNOWN_FOR)) || meant !== undefined || /[^a-z0-9-]|cgroup-?driver/.test(key);
}

/** Only the slips that no release takes: a key of daemon.json where its flag is named otherwise, and the kubelet's flag. */
function misspeltFlag({ launch }: Docker): Fault | undefined {
  for (const flag of flagNames(launch)) {
    if (flag.value === 'cgroup-driver') return unknownFlag('Docker', flag, 'exec-opt native.cgroupdriver');
    const [meant] =
      [...FLAG_KEYS].find(([name, key]) => name.length > 1 && key === flag.value && key.endsWith('s')) ?? [];
    if (meant) return unknownFlag('Docker', flag, meant);
  }
  return undefined;
}

function misspeltKey(docker: Docker): Fault | undefined {
  const stray = unknownKeys(docker).find((one) => isRefused(docker, one));
  if (!stray) return undefined;
  const [key = ''] = stray.keys;
  const instead = /cgroup.?driver/i.test(key)
    ? `"exec-opts": ["native.cgroupdriver=${stray.node.value ?? 'systemd'}"]`
    : `"${stray.meant ?? nearest(key, [...DAEMON_JSON.keys()])}"`;
  return refusal('Docker', `Docker knows no "${key}" in ${docker.file.value}`, `"${key}" matches none of its options`, {
    evidence: [stray.node.source],
    fix: `Write ${instead} in its place in ${place(stray.node.source)}, or remove it. Then restart Docker.`,
  });
}

function givenTwice({ launch, root, file }: Docker): Fault | undefined {
  if (entriesOf(root).length === 0) return undefined;
  for (const { value, source } of launch.args) {
    const [flag = '', long, short] = /^--([\w-]+)|^-([a-zA-Z])/.exec(value) ?? [];
    const name = long ?? short ?? '';
    const key = FLAG_KEYS.get(name) ?? name;
    const node = flag ? at(root, [key]) : undefined;
    if (!node) continue;
    const reason = `${key} is given both in ${file.value} and as the flag ${flag}, which it refuses even when the two agree`;
    const inUnit = /^(?:\/usr)?\/lib\//.test(source.path)
      ? `${place(source)} (through a drop-in that resets ExecStart=, as an upgrade restores that file)`
      : place(source);
    return refusal('Docker', `${key} is set both in daemon.json and by a flag`, reason, {
      evidence: [node.source, source],
      fix: `Keep one: remove "${key}" from ${place(node.source)}, or ${flag} and its value from ${inUnit}. Then run systemctl daemon-reload, and restart Docker.`,
    });
  }
  return undefined;
}

/** The last `native.cgroupdriver=` counts. */
export function driverOption({ values }: Docker): Required<Sourced<string>> | undefined {
  const option = values('exec-opts').findLast(({ value }) => /^\s*native\.cgroupdriver\s*=/i.test(value));
  return option && { ...option, value: option.value.slice(option.value.indexOf('=') + 1).trim() };
}

function badExecOption(docker: Docker): Fault | undefined {
  const option = driverOption(docker);
  if (!option || ['systemd', 'cgroupfs', ''].includes(option.value)) return undefined;
  return refusal(
    'Docker',
    "Docker's native.cgroupdriver is not valid",
    `native.cgroupdriver=${option.value} is not supported`,
    {
      evidence: [option.source],
      fix: `Write native.cgroupdriver=systemd or native.cgroupdriver=cgroupfs in ${place(option.source)}, then restart Docker.`,
    },
  );
}
