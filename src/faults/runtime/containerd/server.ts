import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import { disabledAt } from '../../../facts/runtime/containerd/loaded.ts';
import { PLUGINS } from '../../../facts/runtime/containerd/releases.ts';
import { flagNames } from '../../../facts/runtime/daemon.ts';
import { entriesOf, merged, textOf } from '../../../facts/runtime/syntax/node.ts';
import { flagValues, isOpaque } from '../../../facts/syntax/argument.ts';
import { parseDuration } from '../../../facts/syntax/go-values.ts';
import { place, type Sourced } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { likelyMeant } from '../../../model/text.ts';
import { badChoice, LOG_LEVELS, refusal, unknownFlag } from '../wording.ts';

const FLAGS = ['config', 'log-level', 'address', 'root', 'state', 'help', 'version'];
const SHORT_FLAGS = ['c', 'l', 'a', 'h', 'v'];

/** What makes the daemon itself exit, once its files are loaded. */
export function serverFaults(containerd: Containerd): Problem[] {
  return [unknownFlags, badLogLevel, badTimeouts, sharedDirectory].flatMap((rule) => rule(containerd));
}

function unknownFlags({ launch, traits }: Containerd): Problem[] {
  const flag = flagNames(launch).find(({ value }) => !FLAGS.includes(value) && !SHORT_FLAGS.includes(value));
  if (!flag || !traits.flagsAreKnown) return [];
  return [
    unknownFlag(
      'containerd',
      flag,
      FLAGS.find((name) => flag.value.startsWith(name)) ?? likelyMeant(flag.value, FLAGS),
    ),
  ];
}

function badLogLevel({ files, field, launch }: Containerd): Problem[] {
  const flag = flagValues(launch.args, '--log-level', '-log-level', '--l', '-l').at(-1);
  if (flag?.value) return isOpaque(flag.value) ? [] : badChoice('containerd', '--log-level', flag, LOG_LEVELS);
  const level = files.map(({ root }) => textOf(field(root, 'debug', 'level'))).findLast(({ value }) => value);
  return level ? badChoice('containerd', '[debug] level', level, LOG_LEVELS) : [];
}

function badTimeouts({ files, field }: Containerd): Problem[] {
  const timeouts = merged(files.flatMap(({ root }) => field(root, 'timeouts') ?? []));
  const [key, node] = entriesOf(timeouts).find(([, { value }]) => parseDuration(String(value)) === undefined) ?? [];
  if (!node) return [];
  return [
    refusal(
      'containerd',
      `the timeout ${key} is not a duration`,
      `${key} is "${node.value}", which is not a duration`,
      {
        cause: 'runtime-setting-invalid',
        evidence: [node.source],
        fix: `Give it a unit in ${place(node.source)}, as in "5s". Then restart containerd.`,
      },
    ),
  ];
}

/** The settings that make it listen on TCP. */
export function tcpListeners(containerd: Containerd): [string, Sourced<string>][] {
  const { files, field, tables } = containerd;
  const ofServer = (table: string, key: string): [string, Sourced<string>] => [
    `[${table}] ${key}`,
    files.map(({ root }) => textOf(field(root, table, key))).findLast(({ value }) => value) ?? { value: '' },
  ];
  const cri = disabledAt(containerd, PLUGINS.cri) ? undefined : tables.get(PLUGINS.cri);
  return [
    ofServer('metrics', 'address'),
    ofServer('debug', 'address'),
    ofServer('grpc', 'tcp_address'),
    ['stream_server_address', textOf(field(cri, 'stream_server_address'))],
  ];
}

function sharedDirectory({ root, state }: Containerd): Problem[] {
  if (root.value !== state.value) return [];
  return [
    refusal('containerd', "containerd's root and state are one folder", `root and state are both ${root.value}`, {
      cause: 'runtime-setting-invalid',
      evidence: [state.source, root.source],
      fix: 'Give state a directory of its own, such as /run/containerd. Then restart containerd.',
    }),
  ];
}
