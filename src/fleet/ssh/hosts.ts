import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { HostResult } from '../summary.ts';
import type { Progress } from './progress.ts';
import { checkOverSsh, type Visit } from './session.ts';

export interface Round extends Omit<Visit, 'sshOptions' | 'onUpload'> {
  sshConfig?: string;
  connectTimeoutMs: number;
  parallel: number;
}

/** Each host once. `$(cat hosts.txt)` leaves a file's carriage returns and byte order mark in the words. */
export function hostsIn(words: readonly string[]): string[] {
  return [...new Set(words.flatMap((word) => word.split(/[\s,]+/)).filter(Boolean))];
}

export function checkHosts(hosts: readonly string[], round: Round, progress: Progress): Promise<HostResult[]> {
  const { sshConfig, connectTimeoutMs, parallel, signal } = round;
  const sshOptions = [
    ...(sshConfig === undefined ? [] : ['-F', sshConfig]),
    ...['-o', `ConnectTimeout=${Math.ceil(connectTimeoutMs / 1000)}`],
    // Several hosts cannot share one terminal for their questions, so ssh refuses where it would have asked.
    ...(hosts.length > 1 ? ['-o', 'BatchMode=yes'] : []),
  ];
  const visit: Visit = { ...round, sshOptions, onUpload: progress.uploading };
  setMaxListeners(0, signal);
  const limit = pLimit(parallel);
  const checkHost = async (host: string): Promise<HostResult> => {
    const result = signal.aborted ? { host, reason: 'the run was interrupted' } : await checkOverSsh(host, visit);
    progress.finished(host);
    return result;
  };
  return Promise.all(hosts.map((host) => limit(checkHost, host)));
}
