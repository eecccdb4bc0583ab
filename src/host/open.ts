import { realpathSync, statSync } from 'node:fs';
import { UsageError } from '../model/errors.ts';
import { captureGuard, isSosreport, withoutScrubbed } from './captured.ts';
import { diskFiles } from './disk.ts';
import type { Host } from './host.ts';
import { type Answers, rememberingHost } from './remembering.ts';
import { pathResolver } from './resolve.ts';

export function liveHost(signal: AbortSignal, answers?: Answers): Host {
  return rememberingHost({ live: true, files: diskFiles(''), signal, answers });
}

export function treeHost(folder: string, signal: AbortSignal, answers?: Answers): Host {
  const root = treeRoot(folder);
  const resolver = pathResolver(root);
  const plain = diskFiles(root, undefined, resolver);
  if (plain.list('/etc').length === 0)
    throw new UsageError(`--root ${folder} is no host: it has no etc folder with files in it`);
  const files = diskFiles(root, captureGuard(plain), resolver);
  return rememberingHost({ live: false, files: isSosreport(plain) ? withoutScrubbed(files) : files, signal, answers });
}

/** The prefix that turns a path of the host into one of this machine. */
export function treeRoot(folder: string): string {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--root ${folder} is not a folder`);
  return realpathSync(folder).replace(/\/$/, '');
}
