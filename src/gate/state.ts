import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { writeAtomically } from '../atomic-write.ts';
import type { Report } from '../model/report.ts';
import type { Occasion } from './outcome.ts';
import type { Start } from './start.ts';

/** What one run leaves for the next. It lies under /run, so each boot starts without. */
export interface Memory {
  occasion: Occasion;
  /** The keys of the journal entries that are still true. */
  said: string[];
}

type FileName = 'held' | 'exited' | 'notice' | 'entry' | 'report.json' | 'memory.json' | 'start.json';

/** The files by which the gate speaks to the kubelet's drop-in and to people. The units in systemd/ name them too. */
export class GateState {
  readonly #folder: string;
  readonly #loginFolder: string;

  constructor(runFolder: string) {
    this.#folder = `${runFolder}/kubelet-preflight`;
    this.#loginFolder = `${runFolder}/motd.d`;
  }

  path(name: FileName): string {
    return `${this.#folder}/${name}`;
  }

  get held(): boolean {
    return existsSync(this.path('held'));
  }

  /** The drop-in notes it when the kubelet's own program fails. */
  get exited(): boolean {
    return existsSync(this.path('exited'));
  }

  /** Without its priority. */
  get notice(): string | undefined {
    return this.#read('notice', (text) => text.replace(/^<\d>/, '').trim());
  }

  get memory(): Memory | undefined {
    return this.#readJson('memory.json', 'said');
  }

  get start(): Start | undefined {
    return this.#readJson('start.json', 'predictedExits');
  }

  get report(): Report | undefined {
    return this.#readJson('report.json', 'checks');
  }

  putStart(start: Start): void {
    this.put('start.json', JSON.stringify(start));
  }

  /** Tells the drop-in of a start that is waiting whether to go on. */
  answer(start: Start): void {
    const held = start.action === 'held';
    if (!held) this.put('exited', undefined);
    this.putStart(start);
    this.put('held', held ? `${start.invocation}\n` : undefined);
  }

  /** A file that lacks this list is damaged, and so forgotten. */
  #readJson<T>(name: FileName, list: keyof T): T | undefined {
    return this.#read(name, (text) => {
      const value: T = JSON.parse(text);
      return Array.isArray(value[list]) ? value : undefined;
    });
  }

  #read<T>(name: FileName, parse: (text: string) => T): T | undefined {
    try {
      return parse(readFileSync(this.path(name), 'utf8'));
    } catch {
      return undefined;
    }
  }

  /** Without text, the file is removed. */
  put(name: FileName, text: string | undefined): void {
    putFile(this.#folder, name, text, { folder: 0o700, file: 0o600 });
  }

  putLoginMessage(text: string | undefined): void {
    putFile(this.#loginFolder, '90_kubelet-preflight.motd', text && `${text}\n`, { folder: 0o755, file: 0o644 });
  }
}

function putFile(
  folder: string,
  name: string,
  text: string | undefined,
  modes: { folder: number; file: number },
): void {
  if (text === undefined) {
    rmSync(`${folder}/${name}`, { force: true });
    return;
  }
  if (mkdirSync(folder, { recursive: true }) !== undefined) chmodSync(folder, modes.folder);
  writeAtomically(`${folder}/${name}`, text, modes.file);
}
