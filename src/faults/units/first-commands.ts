import { posix } from 'node:path';
import type { FactContext } from '../../facts/fact.ts';
import { unseenWriter } from '../../facts/launch/unseen.ts';
import type { Service } from '../../facts/systemd/service.ts';
import { ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import { replaceText } from '../../model/fix.ts';
import { PERMANENT_PATH } from './paths.ts';
import { onLine, type Unmet } from './problem.ts';

interface Pitfall {
  /** The words before the path. */
  command: RegExp;
  failsIf: 'exists' | 'does not exist';
  advice(path: string): string;
  /** The option that makes the command harmless. */
  option?: string;
}

const PITFALLS: readonly Pitfall[] = [
  { command: /^mkdir$/, failsIf: 'exists', advice: () => 'write mkdir -p', option: '-p' },
  { command: /^rm(?: -r)?$/, failsIf: 'does not exist', advice: () => 'give rm the option -f', option: '-f' },
  { command: /^test -[defrsx]$/, failsIf: 'does not exist', advice: (path) => `drop the test, or restore ${path}` },
];

/** `ExecStartPre=` commands that are sure to fail. Only a path that nothing else in the unit mentions is judged. */
export async function failingCommands(context: FactContext, { unit, before, settings }: Service): Promise<Unmet[]> {
  const unmet: Unmet[] = [];
  for (const { program, args, mayFail, source } of before) {
    const words = [posix.basename(program.value), ...args.map(({ value }) => value)];
    const path = words.at(-1) ?? '';
    const pitfall = PITFALLS.find(({ command }) => command.test(words.slice(0, -1).join(' ')));
    // A script, or any other command that is not understood, may prepare for those after it.
    if (!pitfall && !/^(?:mkdir|modprobe|swapoff|sleep)$/.test(words[0] ?? '')) break;
    if (!pitfall || mayFail || !PERMANENT_PATH.test(path)) continue;
    const isHandled = settings.some(
      ({ key, value, source: other }) =>
        key.startsWith('ExecStop') || (other !== source && key === 'ExecStartPre' && value.includes(path)),
    );
    const type = ifCaptured(() => context.host.stat(path).type);
    if (isHandled || !type || (type === 'missing') === (pitfall.failsIf === 'exists')) continue;
    if (await unseenWriter(context, { unit }, path)) continue;
    const steps =
      pitfall.option && source.text?.endsWith(` ${path}`)
        ? [replaceText(source, ` ${path}`, ` ${pitfall.option} ${path}`)]
        : [];
    unmet.push({
      cause: 'first-command-fails',
      reason: `first runs "${words.join(' ')}", which fails as ${path} ${pitfall.failsIf}`,
      evidence: [source],
      fix: onLine(source, `In ${place(source)}, ${pitfall.advice(path)}.`, ...steps),
      missing: type === 'missing' ? path : undefined,
    });
  }
  return unmet;
}
