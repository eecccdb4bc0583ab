import { posix } from 'node:path';
import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { copiesOf, downloadsOf } from '../../facts/programs/copies.ts';
import type { ProgramFault } from '../../facts/programs/faults.ts';
import { mounts } from '../../facts/system/mounts.ts';
import { ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import type { Effect } from '../../model/finding.ts';
import { type Fix, link, makeDirectory, makeExecutable, type Step } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { wordFault } from '../programs/fault.ts';
import type { NeededProgram } from '../programs/needed.ts';
import { programReviews } from './reviews.ts';

const LOCAL_DIRECTORY = '/usr/local/bin';
const CONSEQUENCES: Readonly<Record<Effect, string>> = {
  kubelet: ' The node cannot start without it.',
  pods: ' No pod can start without it.',
  cluster: '',
};

/** The programs that the node needs and that cannot run, each with a fix from what else this host holds. */
export const programProblems: Fact<Problem[]> = async (context) => {
  const reviews = await context.get(programReviews);
  return Promise.all(reviews.flatMap(({ value }) => (value?.fault ? [problemOf(context, value, value.fault)] : [])));
};

async function problemOf(context: FactContext, needed: NeededProgram, fault: ProgramFault): Promise<Problem> {
  const { program, neededBy, source, effect } = needed;
  const { cause, reason, fix } = wordFault(program, fault);
  const found = await context.get(optional(copiesOf(posix.basename(program.name))));
  const copies = (found ?? []).filter((copy) => copy !== program.path);
  const hidden = copies.find((copy) => program.searched.includes(posix.dirname(copy)));
  const alternatives = [...(fix?.alternatives ?? []), ...(hidden ? [`Remove it, so that ${hidden} is found.`] : [])];
  const isDirectory = fault.kind === 'not-a-file' && fault.type === 'directory';
  const naming = isDirectory && source ? `In ${place(source)}, name the program and not its directory. ` : '';
  const subject = program.path ?? program.name;
  const elsewhere = copies.length > 0 ? ` A working copy is at ${listed(copies)}.` : '';
  const absent = `is not installed ${needed.isExtra || !effect ? `for ${neededBy}` : `where ${neededBy} looks`}`;
  return {
    cause: needed.isExtra ? 'extra-program-unusable' : cause,
    stops: effect,
    summary: `${subject} ${program.path ? reason : absent}`,
    message: `${neededBy} needs ${subject}, which ${reason}.${effect ? CONSEQUENCES[effect] : ' The node starts without it.'}${elsewhere}`,
    evidence: [source, fault.evidence],
    fix: fix ? { ...fix, text: naming + fix.text, alternatives } : await supply(context, needed, copies[0]),
  };
}

/** For a program that is missing, or a link to nothing. */
async function supply(
  { host, get }: FactContext,
  { program, source, fixIfMissing }: NeededProgram,
  copy: string | undefined,
): Promise<Fix | string> {
  const { path, searched } = program;
  const name = posix.basename(program.name);
  const target =
    path ?? `${searched.includes(LOCAL_DIRECTORY) ? LOCAL_DIRECTORY : (searched[0] ?? LOCAL_DIRECTORY)}/${name}`;
  const directory = posix.dirname(target);
  const alternatives = source && [`Correct ${place(source)}.`];
  const mount = (await get(optional(mounts)))?.holding(ifCaptured(() => host.stat(directory).realPath) ?? target);
  const linkTo = (file: string): Step[] => [makeDirectory(directory), link(target, file)];

  if (copy && source && mount?.options.includes('ro'))
    return `In ${place(source)}, name ${copy}. No link can be made, as ${mount.point} is read-only.`;
  if (copy) return { text: `Link ${target} to ${copy}.`, steps: linkTo(copy), alternatives };
  const [download, ...others] = (await get(optional(downloadsOf(name)))) ?? [];
  if (download) {
    const text = `${listed([download, ...others], 'or')} still has the name of its download. Make it executable, and link ${target} to it.`;
    return { text, steps: others.length === 0 ? [makeExecutable(download), ...linkTo(download)] : [] };
  }
  const text = path
    ? `Install ${name} as ${target}, from its package or its release.`
    : `Install ${name} from its package, or put its release at ${target}.`;
  return fixIfMissing ?? { text, alternatives };
}
