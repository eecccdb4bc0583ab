import { likelyMeant } from '../../../model/text.ts';
import { flagValues, isOpaque } from '../../syntax/argument.ts';
import { flagNames } from '../daemon.ts';
import { badChoice, type Fault, LOG_LEVELS, refusal, unknownFlag } from '../fault.ts';
import { textOf } from '../syntax/node.ts';
import type { Containerd } from './config.ts';

const FLAGS = ['config', 'log-level', 'address', 'root', 'state', 'help', 'version'];
const SHORT_FLAGS = ['c', 'l', 'a', 'h', 'v'];

/** What makes the daemon itself exit, once its files are loaded. */
export function serverFaults(containerd: Containerd): Fault[] {
  return [unknownFlags, badLogLevel, sharedFolder].flatMap((rule) => rule(containerd));
}

function unknownFlags({ launch, traits }: Containerd): Fault[] {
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

function badLogLevel({ files, field, launch }: Containerd): Fault[] {
  const flag = flagValues(launch.args, '--log-level', '-log-level', '--l', '-l').at(-1);
  if (flag?.value) return isOpaque(flag.value) ? [] : badChoice('containerd', '--log-level', flag, LOG_LEVELS);
  const level = files.map(({ root }) => textOf(field(root, 'debug', 'level'))).findLast(({ value }) => value);
  return level ? badChoice('containerd', '[debug] level', level, LOG_LEVELS) : [];
}

function sharedFolder({ root, state }: Containerd): Fault[] {
  if (root.value !== state.value) return [];
  return [
    refusal('containerd', "containerd's root and state are one folder", `root and state are both ${root.value}`, {
      evidence: [state.source, root.source],
      fix: 'Give state a folder of its own, such as /run/containerd. Then restart containerd.',
    }),
  ];
}
