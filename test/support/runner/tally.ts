import { execa } from 'execa';

const PASSES_AND_HEADINGS = /^(?: +ok \d.*| *# Subtest.*| *1\.\.\d+| *)\n/gm;

/**
 * Runs processes that print TAP, and prints a line for each, what failed in it, and the sums. tap's own runner would
 * put its loaders into every program that a test starts.
 */
export class Tally {
  readonly #showsPasses: boolean;
  #processes = 0;
  #passed = 0;
  #failed = 0;

  constructor({ showsPasses = false } = {}) {
    this.#showsPasses = showsPasses;
    console.log('TAP version 14');
  }

  /** A process that crashes, outlasts `seconds` or asserts nothing counts as one failure, unless it reports more. */
  async run(name: string, nodeArgs: string[], seconds: number): Promise<void> {
    const { stdout, failed, durationMs } = await execa(process.execPath, nodeArgs, {
      env: { TAP_TIMEOUT: `${seconds}` },
      timeout: (seconds + 60) * 1000,
      stdio: ['ignore', 'pipe', 'inherit'],
      reject: false,
    });
    const count = (kind) => Number(new RegExp(`^# \\{ total: .*\\b${kind}: (\\d+)`, 'm').exec(stdout)?.[1] ?? 0);
    const [good, bad] = [count('pass'), count('fail')];
    const ok = !failed && good > 0 && bad === 0;
    this.#processes += 1;
    this.#passed += good;
    this.#failed += ok ? 0 : Math.max(bad, 1);
    if (this.#showsPasses || !ok) {
      const shown = this.#showsPasses ? stdout : stdout.replace(PASSES_AND_HEADINGS, '');
      console.log(`# Subtest: ${name}\n${shown.replace(/^TAP version.*\n/, '').replace(/^/gm, '    ')}`);
    }
    console.log(`${ok ? 'ok' : 'not ok'} ${this.#processes} - ${name} (${Math.round(durationMs / 1000)} s)`);
  }

  close(): void {
    console.log(`1..${this.#processes}`);
    console.log(`# { total: ${this.#passed + this.#failed}, pass: ${this.#passed}, fail: ${this.#failed} }`);
    process.exitCode = Number(this.#failed > 0 || this.#passed === 0);
  }
}
