import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Report } from '../../../src/model/report.ts';
import { DEFAULT_KUBELET, type KubeletVersion } from './kubelets.ts';
import { poll } from './poll.ts';
import type { Sandbox } from './sandbox.ts';

export const AGENT = '/usr/local/bin/kubelet-preflight';
const GUEST_ENV = ['HOME=/root', 'PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin'];

export interface RunOptions {
  seconds?: number;
  input?: string | Uint8Array;
}

export interface Outcome {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export interface BootOptions {
  kernelArgs?: string[];
  /** A script that succeeds once the boot has come far enough. */
  until?: string;
}

export function builtAgent(): string {
  const binary = process.env.PREFLIGHT_LAB_AGENT ?? join(import.meta.dirname, '../../../dist/kubelet-preflight');
  if (!existsSync(binary)) throw new Error(`THE LAB CANNOT RUN: ${binary} is missing. Run 'npm run build'.`);
  return binary;
}

export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A machine with real systemd, containerd, runc and kubelet, and no route out. */
export abstract class Guest {
  constructor(protected readonly sandbox: Sandbox) {}

  protected abstract powerOn(kernelArgs: string[]): Promise<void>;

  /** The command line that runs `argv` inside the guest. */
  protected abstract inside(argv: string[]): [string, ...string[]];

  async boot({ kernelArgs = [], until = 'systemctl is-active multi-user.target' }: BootOptions = {}): Promise<void> {
    await this.powerOn(kernelArgs);
    await poll(300, async () => !this.sandbox.running || (await this.succeeds(until)));
    if (!(await this.succeeds(until))) throw new Error(`THE GUEST DID NOT BOOT:\n${await this.sandbox.console()}`);
  }

  /** Shuts down cleanly. The disk stays. */
  async shutdown(): Promise<void> {
    await this.attempt('sync; systemctl --no-block poweroff');
    await poll(60, () => !this.sandbox.running);
    await this.sandbox.kill();
  }

  async reboot(options?: BootOptions): Promise<void> {
    await this.shutdown();
    await this.boot(options);
  }

  destroy(): Promise<void> {
    return this.sandbox.destroy();
  }

  /** Runs a script as root in `bash -e`. One that runs out of time has exit code 124. */
  async attempt(script: string, { seconds = 120, input = '' }: RunOptions = {}): Promise<Outcome> {
    const shell = ['env', '-i', ...GUEST_ENV, 'timeout', '-k', '5', `${seconds}`, 'bash', '-ec', script];
    const [program, ...args] = this.inside(shell);
    const result = await execa(program, args, { input, reject: false, timeout: (seconds + 30) * 1000 });
    return { exitCode: result.exitCode ?? 124, stdout: result.stdout, stderr: result.stderr };
  }

  /** Like `attempt`, but gives the output, and throws if the script fails. */
  async run(script: string, options?: RunOptions): Promise<string> {
    const { exitCode, stdout, stderr } = await this.attempt(script, options);
    if (exitCode !== 0) throw new Error(`exit status ${exitCode} in the guest: ${script}\n${stdout}\n${stderr}`);
    return stdout;
  }

  async succeeds(script: string): Promise<boolean> {
    return (await this.attempt(script)).exitCode === 0;
  }

  /** Repeats a script until it succeeds. Throws, with the end of the journal, if it never does. */
  async until(script: string, seconds = 120): Promise<void> {
    if (await poll(seconds, () => this.succeeds(script))) return;
    const journal = await this.attempt('journalctl --no-pager --lines 40 | cut -c 1-400');
    throw new Error(`still false after ${seconds} s: ${script}\n${journal.stdout}`);
  }

  async write(path: string, content: string | Uint8Array, mode = 0o644): Promise<void> {
    const script = `cat | install -D -m ${mode.toString(8)} /dev/stdin ${quote(path)}`;
    await this.run(script, { input: content, seconds: 600 });
  }

  async put(hostFile: string, path: string): Promise<void> {
    await this.write(path, await readFile(hostFile), (await stat(hostFile)).mode & 0o777);
  }

  /** Stops the node, and restores its files, units and state. The rest of the disk stays as it is. */
  async reset(kubelet: KubeletVersion = DEFAULT_KUBELET): Promise<void> {
    await this.run(`lab-reset ${kubelet}`);
  }

  async startNode(): Promise<void> {
    await this.run('systemctl daemon-reload; systemctl start containerd kubelet');
    await this.waitForPod();
  }

  waitForPod(seconds = 180): Promise<void> {
    return this.until('lab-pod-runs', seconds);
  }

  installAgent(path = AGENT): Promise<void> {
    return this.put(builtAgent(), path);
  }

  async report(...args: string[]): Promise<Report> {
    const { exitCode, stdout, stderr } = await this.attempt(
      `${AGENT} check --format json ${args.map(quote).join(' ')}`,
    );
    if (exitCode > 1) throw new Error(`the agent gave exit status ${exitCode}: ${stderr}`);
    return JSON.parse(stdout);
  }
}
