import { createInterface } from 'node:readline';
import type { Writable } from 'node:stream';
import { execa } from 'execa';
import type { Build } from '../../model/build.ts';
import { messageOf, UsageError } from '../../model/errors.ts';
import { sizeText } from '../../model/limits.ts';
import { redact } from '../../model/redact.ts';
import { EXIT } from '../../model/report.ts';
import { clipped } from '../../model/text.ts';
import { parseReport, REPORT_BYTES } from '../stored-report.ts';
import type { HostResult } from '../summary.ts';
import { MARK, REMOTE_COMMAND, remoteScript } from './remote-script.ts';

export interface Visit {
  builds: readonly Build[];
  /** The agent's arguments. They must make it print a JSON report. */
  args: readonly string[];
  sshOptions: readonly string[];
  timeoutMs: number;
  signal: AbortSignal;
  onUpload(host: string, sent: number, total: number): void;
}

/** What the host said: the rest of each marked line by its first word, the report, and the end of standard error. */
interface Transcript {
  said: Map<string, string>;
  report: string[];
  errors: string;
  /** The last line that was not the script's, such as a forced command's. */
  stray?: string;
}

const CHUNK_BYTES = 256 * 1024;
const ERROR_TAIL = 4096;
/** A ProxyCommand can outlive ssh, and keep its pipes open. */
const DRAIN_MS = 1000;
/** What ssh adds, for each jump host, after the line with the cause. */
const AFTERMATH =
  /^(?:stdio forwarding failed|kex_exchange_identification: Connection closed|Connection closed by UNKNOWN)/;

/** Checks one host over one connection, so that it asks for one login. Throws only if there is no ssh to run. */
export async function checkOverSsh(host: string, visit: Visit): Promise<HostResult> {
  // A terminal would garble the upload, and a forwarding or a command in the user's config is meant for logins.
  const fixed = ['-T', '-o', 'ClearAllForwardings=yes', '-o', 'RemoteCommand=none'];
  const ssh = execa('ssh', [...visit.sshOptions, ...fixed, '--', host, REMOTE_COMMAND], {
    buffer: false,
    reject: false,
    timeout: visit.timeoutMs,
    cancelSignal: visit.signal,
    forceKillAfterDelay: DRAIN_MS,
  });
  const transcript: Transcript = { said: new Map(), report: [], errors: '' };
  const stop = (reason: string): void => {
    transcript.said.set('error', reason);
    ssh.kill();
  };
  if (ssh.pid === undefined) throw new UsageError(`cannot run ssh (${(await ssh).code}): install the OpenSSH client`);
  ssh.on('exit', () => setTimeout(() => [ssh.stdout.destroy(), ssh.stderr.destroy()], DRAIN_MS).unref());

  let received = 0;
  ssh.stdout.on('data', (chunk: Buffer) => {
    received += chunk.length;
    if (received > REPORT_BYTES) stop(`it sent more than ${sizeText(REPORT_BYTES)}`);
  });
  ssh.stderr.setEncoding('utf8').on('data', (text: string) => {
    transcript.errors = (transcript.errors + text).slice(-ERROR_TAIL);
  });
  createInterface({ input: ssh.stdout }).on('line', (line) => {
    const { said, report } = transcript;
    if (line.startsWith(MARK)) {
      const [word = '', ...rest] = line.slice(MARK.length).trim().split(' ');
      const build =
        word === 'send' && !said.has(word) && visit.builds.find(({ architecture }) => architecture === rest[0]);
      said.set(word, rest.join(' '));
      if (build)
        upload(build, ssh.stdin, (sent, total) => visit.onUpload(host, sent, total)).catch((error) =>
          stop(messageOf(error)),
        );
    } else if (said.has('report') && !said.has('exit')) report.push(line);
    else if (line.trim()) transcript.stray = line;
  });
  ssh.stdin.write(remoteScript(visit.builds, visit.args));

  const { timedOut, isCanceled, exitCode } = await ssh;
  if (isCanceled) return { host, reason: 'the run was interrupted' };
  if (timedOut) return { host, reason: `${stageOf(transcript)} did not finish within ${visit.timeoutMs / 1000} s` };
  return resultOf(host, transcript, exitCode);
}

async function upload(build: Build, input: Writable, onProgress: (sent: number, total: number) => void): Promise<void> {
  const bytes = await build.gzipped();
  for (let sent = 0; sent < bytes.length; sent += CHUNK_BYTES) {
    onProgress(sent, bytes.length);
    const closed = await new Promise((resolve) => input.write(bytes.subarray(sent, sent + CHUNK_BYTES), resolve));
    // ssh or the script gives the reason.
    if (closed) return;
  }
  input.end();
  onProgress(bytes.length, bytes.length);
}

function stageOf({ said }: Transcript): string {
  if (said.has('report')) return 'the check';
  return said.has('send') ? 'the upload' : 'logging in';
}

function resultOf(host: string, { said, report, errors, stray }: Transcript, sshStatus?: number): HostResult {
  const unchecked = (reason: string): HostResult => ({ host, reason: clipped(redact(reason), 1000) });
  const [error, status] = [said.get('error'), said.get('exit')];
  if (error !== undefined) return unchecked(error);
  if (status === undefined)
    return unchecked(
      lastWords(errors) || `ssh ended with status ${sshStatus} before the agent had run${stray ? `: ${stray}` : ''}`,
    );
  if (Number(status) > EXIT.failed || report.join('').trim() === '') {
    return unchecked(`the agent ended with status ${status}: ${lastWords(errors) || 'it gave no reason'}`);
  }
  try {
    const withoutRoot = said.has('without-root') ? clipped(said.get('without-root') || 'sudo refused', 200) : undefined;
    return { host, report: parseReport(report.join('\n')), withoutRoot };
  } catch (refusal) {
    return unchecked(`its answer is ${messageOf(refusal)}`);
  }
}

/** A banner or a warning may come first. */
function lastWords(errors: string): string {
  const lines = errors.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  const causes = lines.filter((line) => !AFTERMATH.test(line));
  return (causes.length > 0 ? causes : lines).slice(-3).join(' | ');
}
