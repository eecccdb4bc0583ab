import { posix } from 'node:path';
import { ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import type { Problem } from '../../model/finding.ts';
import { listed, shellQuote } from '../../model/text.ts';
import { type FactContext, optional } from '../fact.ts';
import { mounts } from '../system/mounts.ts';
import { copiesOf, downloadsOf } from './copies.ts';
import type { ProgramFault } from './faults.ts';
import type { NeededProgram } from './needed.ts';

export interface Advice extends Pick<Problem, 'fix' | 'commands'> {
  /** Working copies in other folders. */
  copies: string[];
}

const LOCAL_FOLDER = '/usr/local/bin';

/** How to get a program with a fault to run, from what else this host holds. */
export async function adviceFor(context: FactContext, needed: NeededProgram, fault: ProgramFault): Promise<Advice> {
  const { program, source } = needed;
  const copies = (await context.get(copiesOf(posix.basename(program.name)))).filter((copy) => copy !== program.path);
  if (fault.fix === undefined) return { copies, ...(await supply(context, needed, copies[0])) };
  const hidden = copies.filter((copy) => program.searched.includes(posix.dirname(copy)));
  const orRemove = hidden.length > 0 ? ` Or remove it, so that ${hidden[0]} is found.` : '';
  const naming = fault.kind === 'folder' && source ? `In ${place(source)}, name the program and not its folder. ` : '';
  return { copies, fix: naming + fault.fix + orRemove, commands: fault.commands };
}

/** For a program that is missing, or a link to nothing. */
async function supply(
  { host, get }: FactContext,
  { program, source, fixIfMissing }: NeededProgram,
  copy: string | undefined,
): Promise<Omit<Advice, 'copies'>> {
  const name = posix.basename(program.name);
  const folder = program.searched.includes(LOCAL_FOLDER) ? LOCAL_FOLDER : (program.searched[0] ?? LOCAL_FOLDER);
  const target = program.path ?? `${folder}/${name}`;
  const orCorrect = source ? `, or correct ${place(source)}` : '';
  const realFolder = ifCaptured(() => host.stat(posix.dirname(target)).realPath) ?? target;
  const mount = (await get(optional(mounts)))?.holding(realFolder);
  const isReadOnly = mount?.options.includes('ro');
  const link = (to: string): string[] => [
    `mkdir -p ${shellQuote(posix.dirname(target))}`,
    `ln -sfn ${shellQuote(to)} ${shellQuote(target)}`,
  ];

  if (copy && isReadOnly && source)
    return { fix: `In ${place(source)}, name ${copy}. No link can be made, as ${mount?.point} is read-only.` };
  if (copy) return { fix: `Link ${target} to ${copy}${orCorrect}.`, commands: isReadOnly ? undefined : link(copy) };
  const [download, ...others] = await get(downloadsOf(name));
  if (download) {
    const fix = `${listed([download, ...others], 'or')} still has the name of its download. Make it executable, and link ${target} to it.`;
    const isPlain = others.length === 0 && !isReadOnly;
    return { fix, commands: isPlain ? [`chmod 755 ${shellQuote(download)}`, ...link(download)] : undefined };
  }
  const install = program.path
    ? `Install ${name} as ${target}, from its package or its release`
    : `Install ${name} from its package, or put its release at ${target}`;
  return { fix: fixIfMissing ?? `${install}${orCorrect}.` };
}
