import { programOutput } from '../../host/probes/program.ts';
import type { Fact, FactContext } from '../fact.ts';
import { visibleCommand } from './inputs.ts';
import { loadableSettings } from './settings.ts';
import { isMalformed } from './syntax/command-line.ts';
import { GATES } from './tables/gates.ts';
import { certainIn, NO_RELEASE } from './tables/releases.ts';

/** Whether the installed kubelet has each name that the tables doubt. A name that it could not settle is left out. */
export type Support = ReadonlyMap<string, boolean>;

interface Question {
  args(name: string): string[];
  answer(name: string, output: string, exitCode: number | undefined): boolean | undefined;
}

const MOST_QUESTIONS = 8;
const NO_SUCH_FILE = '/dev/null/none';

/** One name at a time, since the kubelet reports only its first fault, and never with the host's own values. */
async function ask({ host, get }: FactContext, names: readonly string[], { args, answer }: Question): Promise<Support> {
  const { assumed, launch } = await get(visibleCommand);
  const { path, format, fault } = launch.program;
  const answers = new Map<string, boolean>();
  if (!host.live || assumed || !path || format !== 'elf' || fault) return answers;
  const askAbout = async (name: string): Promise<void> => {
    const words = [...(path.endsWith('/hyperkube') ? ['kubelet'] : []), ...args(name)];
    const { exitCode, stdout, stderr } = await host.probe(programOutput, { program: path, args: words });
    const known = answer(name, stdout + stderr, exitCode);
    if (known !== undefined) answers.set(name, known);
  };
  await Promise.all([...new Set(names)].slice(0, MOST_QUESTIONS).map(askAbout));
  return answers;
}

/** With --version the kubelet stops after parsing, before it reads or writes anything. */
export const flagSupport: Fact<Support> = async (context) => {
  const { flags, version } = await context.get(visibleCommand);
  const doubted = flags.filter((flag) => !isMalformed(flag) && !(flag.spec && certainIn(flag.spec, version)));
  return ask(
    context,
    doubted.map(({ name }) => name),
    {
      args: (name) => ['--version', `--${name}`],
      answer(name, output, exitCode) {
        if (output.includes(`unknown flag: --${name}`)) return false;
        return exitCode === 0 || output.includes('flag needs an argument') || undefined;
      },
    },
  );
};

/** The kubelet tries its gates just before it loads its config, so a config that cannot exist stops it there. */
export const gateSupport: Fact<Support> = async (context) => {
  const { map, version, openshift } = await context.get(loadableSettings);
  const isDoubted = (name: string): boolean =>
    /^[\w.-]{1,200}$/.test(name) && !certainIn(GATES.get(name) ?? NO_RELEASE, version);
  return ask(context, openshift ? [] : [...map('featureGates').keys()].filter(isDoubted), {
    args: (name) => [`--config=${NO_SUCH_FILE}`, `--feature-gates=${name}=true`],
    answer(_, output) {
      if (output.includes(NO_SUCH_FILE) || output.includes('locked to')) return true;
      return output.includes('unrecognized feature gate') ? false : undefined;
    },
  });
};
