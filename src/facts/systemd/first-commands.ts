import { posix } from 'node:path';
import { ifCaptured } from '../../host/host.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import type { FactContext } from '../fact.ts';
import { earlierWriter } from '../launch/writers.ts';
import { replaceOnLine } from '../system/line-edits.ts';
import type { Refusal, Service } from './service.ts';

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

/** A plain path that outlasts a boot. What lies elsewhere now says little about the next start. */
const LASTING_PATH = /^\/(?!(?:var\/)?(?:run|tmp)\/|sys\/|proc\/|dev\/)[\w./-]+$/;

/** `ExecStartPre=` commands that are sure to fail. Only a path that nothing else in the unit mentions is judged. */
export async function failingCommands(context: FactContext, { unit, before, settings }: Service): Promise<Refusal[]> {
  const refusals: Refusal[] = [];
  for (const { program, args, mayFail, source } of before) {
    const words = [posix.basename(program.value), ...args.map(({ value }) => value)];
    const path = words.at(-1) ?? '';
    const pitfall = PITFALLS.find(({ command }) => command.test(words.slice(0, -1).join(' ')));
    // A script, or any other command that is not understood, may prepare for those after it.
    if (!pitfall && !/^(?:mkdir|modprobe|swapoff|sleep)$/.test(words[0] ?? '')) break;
    if (!pitfall || mayFail || !LASTING_PATH.test(path)) continue;
    const isHandled = settings.some(
      ({ key, value, source: other }) =>
        key.startsWith('ExecStop') || (other !== source && key === 'ExecStartPre' && value.includes(path)),
    );
    const type = ifCaptured(() => context.host.stat(path).type);
    if (isHandled || !type || (type === 'missing') === (pitfall.failsIf === 'exists')) continue;
    if (await earlierWriter(context, unit.name, path)) continue;
    refusals.push({
      reason: `first runs "${words.join(' ')}", which fails as ${path} ${pitfall.failsIf}`,
      evidence: [source],
      fix: `In ${place(source)}, ${pitfall.advice(path)}.`,
      commands: pitfall.option ? withOption(source, path, pitfall.option) : undefined,
    });
  }
  return refusals;
}

function withOption(source: Evidence, path: string, option: string): string[] | undefined {
  if (!source.text?.endsWith(` ${path}`) || !source.path.startsWith('/etc/')) return undefined;
  return [replaceOnLine(source, ` ${path}`, ` ${option}&`), 'systemctl daemon-reload'];
}
