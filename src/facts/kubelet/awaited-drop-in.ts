import { posix } from 'node:path';
import type { Digest } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { LIMITS } from '../../model/limits.ts';
import type { FactContext } from '../fact.ts';
import type { Launch } from '../launch/launch.ts';
import { writesFirst } from '../launch/preparations.ts';
import { unseenFiller } from '../launch/unseen.ts';
import type { Writer } from '../launch/writers.ts';
import { FIELDS } from './tables/fields.ts';

/** A drop-in that is not there yet, and that something writes before the kubelet starts. */
export interface AwaitedDropIn {
  writer: Evidence;
  /** The top-level fields that it may set. */
  fields: string[];
}

interface Mentions {
  names: string[];
  fields: string[];
}

/** What a writer that does not show its keys is nearly always for: they depend on the machine's size. */
const SIZED_FIELDS = ['systemReserved', 'kubeReserved'];

const dropInMentions: Digest<string, Mentions> = {
  id: 'drop-in-mentions',
  compute(files, path) {
    const entry = files.stat(path);
    const isScript = entry.type === 'file' && entry.size < LIMITS.wrapperValueLength;
    return mentionsIn((isScript && files.read(path).text) || '');
  },
};

function mentionsIn(text: string): Mentions {
  const words = text.replace(/\\n/g, ' ');
  const keys = [...words.matchAll(/\b(\w+)\\?["']?:/g)].map(([, key = '']) => key);
  return {
    names: [...new Set(words.match(/[\w.-]+/g))].filter((word) => word.endsWith('.conf')),
    fields: [...new Set(keys)].filter((key) => FIELDS.has(key)),
  };
}

/** `present` holds the drop-ins that `directory` has now. */
export async function awaitedDropIn(
  context: FactContext,
  launch: Launch,
  directory: string,
  present: readonly string[],
): Promise<AwaitedDropIn | undefined> {
  const writer = ownWriter(launch, directory, present) ?? (await unseenFiller(context, launch, directory));
  if (!writer) return undefined;
  const scripts = writer.words.filter((word) => /^\/\S+$/.test(word) && !word.startsWith(directory));
  const all = [mentionsIn(writer.words.join(' ')), ...scripts.map((one) => context.host.digest(dropInMentions, one))];
  const [names, fields] = [all.flatMap((one) => one.names), all.flatMap((one) => one.fields)];
  const isWritten = present.some((path) => names.length === 0 || names.includes(posix.basename(path)));
  return isWritten ? undefined : { writer: writer.source, fields: fields.length > 0 ? fields : SIZED_FIELDS };
}

/** In the kubelet's own `ExecStartPre=` or wrapper. */
function ownWriter(launch: Launch, directory: string, present: readonly string[]): Writer | undefined {
  const own = { preparations: launch.preparations.filter(({ ofHelper }) => !ofHelper) };
  for (const path of own.preparations.flatMap(({ args }) => args)) {
    const isAwaited = path.startsWith(`${directory}/`) && path.endsWith('.conf') && !present.includes(path);
    const writer = isAwaited ? writesFirst(own, path) : undefined;
    if (writer) return { words: [path, writer.source.text ?? ''], source: writer.source };
  }
  return undefined;
}
