import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { writeAtomically } from '../atomic-write.ts';
import type { Occasion } from './outcome.ts';

/** What one run leaves for the next. It lies under /run, so each boot starts without. */
export interface Memory {
  occasion: Occasion;
  /** The keys of the journal entries that are still true. */
  said: string[];
  holdingChecks: string[];
  /** Milliseconds since boot: the wall clock may jump. */
  endedAt: number;
  /** When all the checks last ran, and how long they took. */
  fullRun: { endedAt: number; tookMs: number };
}

/** The files by which the gate speaks to the kubelet's drop-in and to people. The units in systemd/ name them too. */
export class GateState {
  readonly #folder: string;
  readonly #loginFolder: string;

  constructor(runFolder: string) {
    this.#folder = `${runFolder}/kubelet-preflight`;
    this.#loginFolder = `${runFolder}/motd.d`;
  }

  /** The drop-in renames `hold` to this, and removes it at the next start. */
  get held(): boolean {
    return existsSync(`${this.#folder}/held`);
  }

  recall(): Memory | undefined {
    try {
      const memory: Memory = JSON.parse(readFileSync(`${this.#folder}/memory.json`, 'utf8'));
      return Array.isArray(memory.said) && Array.isArray(memory.holdingChecks) && memory.fullRun ? memory : undefined;
    } catch {
      return undefined;
    }
  }

  /** Without text, the file is removed. */
  put(name: 'hold' | 'notice' | 'report.json' | 'memory.json', text: string | undefined): void {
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
