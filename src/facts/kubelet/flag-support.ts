import { programOutput } from '../../host/probes/program.ts';
import type { Fact } from '../fact.ts';
import { kubeletCommand } from './inputs.ts';
import { isMalformed } from './syntax/command-line.ts';
import { certainIn } from './tables/releases.ts';

const MOST_QUESTIONS = 8;

/**
 * Whether the installed kubelet has each flag that the tables doubt. With --version it stops after parsing, before it
 * reads or writes anything. It is given one name at a time and no value, since it reports only its first fault.
 */
export const flagSupport: Fact<ReadonlyMap<string, boolean>> = async ({ host, get }) => {
  const { flags, version, assumed, launch } = await get(kubeletCommand);
  const { path, format, fault } = launch.program;
  const answers = new Map<string, boolean>();
  if (!host.live || assumed || !path || format !== 'elf' || fault) return answers;

  const doubted = flags.filter((flag) => !isMalformed(flag) && !(flag.spec && certainIn(flag.spec, version?.minor)));
  const names = [...new Set(doubted.map(({ name }) => name))].slice(0, MOST_QUESTIONS);
  const ask = async (name: string): Promise<void> => {
    const args = [...(path.endsWith('/hyperkube') ? ['kubelet'] : []), '--version', `--${name}`];
    const { exitCode, stdout, stderr } = await host.probe(programOutput, { program: path, args });
    if (`${stdout}${stderr}`.includes(`unknown flag: --${name}`)) answers.set(name, false);
    else if (exitCode === 0 || `${stdout}${stderr}`.includes('flag needs an argument')) answers.set(name, true);
  };
  await Promise.all(names.map(ask));
  return answers;
};
