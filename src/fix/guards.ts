// What no fix may do, whoever wrote it.
import { posix } from 'node:path';
import { type FactContext, optional, unlessHidden } from '../facts/fact.ts';
import { installers } from '../facts/installer/index.ts';
import { mounts } from '../facts/system/mounts.ts';
import type { Host } from '../host/host.ts';
import { programHeader } from '../host/program-header.ts';
import type { Fix, Step } from '../model/fix.ts';
import { HIDDEN, redact } from '../model/redact.ts';
import { printable } from '../model/text.ts';
import { isEdit } from './order.ts';
import { commandOf } from './shell.ts';

/** The first file of the fix that cannot be written. */
export async function readOnlyFile({ host, get }: FactContext, { file, steps = [] }: Fix): Promise<string | undefined> {
  const paths = [...(file ? [file] : []), ...steps.flatMap((step) => ('path' in step ? [step.path] : []))];
  if (paths.length === 0) return undefined;
  const [table, present] = await Promise.all([get(optional(mounts)), get(installers)]);
  const replaced = new Set(steps.flatMap((step) => (replacesEntry(step) ? [step.path] : [])));
  return paths.find((path) => {
    const written = replaced.has(path) ? posix.dirname(path) : path;
    const realPath = unlessHidden(() => host.stat(written).realPath) ?? written;
    return table?.holding(realPath)?.options.includes('ro') || present.some(({ readOnly }) => readOnly?.test(realPath));
  });
}

/** These change a directory's entry, and not what a link there leads to. */
function replacesEntry(step: Step): step is Step & { path: string } {
  return step.do === 'link' || step.do === 'move' || step.do === 'remove';
}

/** Whether each step can be written as a command that means the same in every form of the report. */
export function isPrintable(host: Host, steps: readonly Step[]): boolean {
  return steps.every((step) => {
    if (step.do === 'make-executable' && !isProgram(host, step.path)) return false;
    if (isEdit(step) && 'line' in step && step.line < (step.do === 'insert' ? 0 : 1)) return false;
    if ('path' in step && !step.path.startsWith('/')) return false;
    const words = Object.values(step).flat().map(String);
    const command = unlessHidden(() => commandOf(step, host));
    return (
      command !== undefined &&
      [command, ...words].every((text) => printable(redact(text)) === text && !text.includes(HIDDEN))
    );
  });
}

function isProgram(host: Host, path: string): boolean {
  const format = unlessHidden(() => {
    const { type, realPath } = host.stat(path);
    return type === 'file' ? host.digest(programHeader, realPath).format : undefined;
  });
  return format === 'elf' || format === 'script';
}

/** Why the steps must wait for a decision, as it completes "Only if ...". */
export function conditionOf(host: Host, { onlyIf, steps = [] }: Fix): string | undefined {
  const lost = steps.flatMap((step) =>
    step.do === 'remove' && unlessHidden(() => host.readLink(step.path)) === undefined ? [step.path] : [],
  );
  return onlyIf ?? (lost.length > 0 ? `you no longer need ${lost.join(' or ')}` : undefined);
}

export function disruptionOf({ disrupts, steps = [] }: Pick<Fix, 'disrupts' | 'steps'>): string | undefined {
  if (disrupts) return disrupts;
  if (steps.some((step) => step.do === 'reboot')) return 'A reboot stops every pod on this node.';
  const stopsDocker = steps.some(
    (step) => step.do === 'unit' && step.unit === 'docker' && ['restart', 'stop'].includes(step.verb),
  );
  return stopsDocker ? 'Restarting Docker stops its containers, unless live-restore is on.' : undefined;
}
