import { mkdir, mkdtemp, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { labDir } from './cache.ts';

const SCRIPT = join(import.meta.dirname, 'host/sandbox');

/** A folder and a cgroup for one guest. Both go when it is destroyed, or when this process ends in any way. */
export class Sandbox {
  readonly name: string;
  readonly #holder: ResultPromise<{ detached: true }>;
  #process: Promise<unknown> = Promise.resolve();
  #running = false;

  static async create(): Promise<Sandbox> {
    await mkdir(join(labDir, 'guests'), { recursive: true });
    return new Sandbox(await mkdtemp(join(labDir, 'guests', 'g')));
  }

  private constructor(readonly dir: string) {
    this.name = basename(dir);
    this.#holder = execa(SCRIPT, ['hold', dir], { detached: true });
  }

  get running(): boolean {
    return this.#running;
  }

  /** Starts the guest's one long-lived program, and gives its process id. */
  start(command: string[], env: Record<string, string> = {}): number {
    const log = { file: join(this.dir, 'console.log'), append: true };
    const child = execa(SCRIPT, ['enter', this.dir, ...command], {
      env,
      detached: true,
      stdio: ['ignore', log, log],
      reject: false,
      buffer: false,
    });
    this.#running = true;
    this.#process = child.then(() => {
      this.#running = false;
    });
    return Number(child.pid);
  }

  console(): Promise<string> {
    return readFile(join(this.dir, 'console.log'), 'utf8');
  }

  async kill(): Promise<void> {
    await execa(SCRIPT, ['kill', this.dir]);
    await this.#process;
  }

  async destroy(): Promise<void> {
    this.#holder.stdin.end();
    await Promise.all([this.#holder, this.#process]);
  }
}
