import { UsageError } from '../model/errors.ts';
import { captureGuard, isSosreport, withoutScrubbed } from './captured.ts';
import { diskFiles } from './disk.ts';
import type { Host } from './host.ts';
import { type Answers, rememberingHost } from './remembering.ts';
import { pathResolver } from './resolve.ts';
import { treeAt } from './tree.ts';

export function liveHost(signal: AbortSignal, answers?: Answers): Host {
  return rememberingHost({ live: true, files: diskFiles(''), signal, answers });
}

export function treeHost(folder: string, signal: AbortSignal, answers?: Answers): Host {
  const { locate, deployment } = treeAt(folder);
  const resolver = pathResolver(locate);
  const plain = diskFiles(locate, undefined, resolver);
  if (plain.list('/etc').length === 0)
    throw new UsageError(`--root ${folder} is no host: it has no etc folder with files in it`);
  const files = { ...diskFiles(locate, captureGuard(plain), resolver), deployment };
  return rememberingHost({ live: false, files: isSosreport(plain) ? withoutScrubbed(files) : files, signal, answers });
}
