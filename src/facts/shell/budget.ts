import { CannotLook } from '../../model/errors.ts';
import { LIMITS, sizeText } from '../../model/limits.ts';

/** A word costs as much as this many characters more than its own. */
const WORD = 64;

export class OverBudget extends CannotLook {}

/** What is left for all budgets of one look at a host, since a host may have any number of units and OCI runtimes. */
const totals = new WeakMap<object, { left: number }>();

function totalOf(host: object): { left: number } {
  const total = totals.get(host) ?? { left: LIMITS.allWrapperWork };
  totals.set(host, total);
  return total;
}

/** Each draft of a host has its scripts read again, so it pays from the same sum. */
export function shareBudget(host: object, draft: object): void {
  totals.set(draft, totalOf(host));
}

/** The work that is left for one unit's scripts. Any construct can be repeated or doubled, so each pays from this one sum. */
export class Budget {
  private left: number = LIMITS.wrapperWork;
  private readonly total: { left: number };

  constructor(host: object = {}) {
    this.total = totalOf(host);
  }

  spend(characters: number): void {
    // What is refused is not done, and so is not taken from the other units.
    this.total.left -= Math.max(0, Math.min(characters, this.left));
    this.left -= characters;
    if (this.total.left < 0)
      throw new OverBudget(`the host's scripts come to more than ${sizeText(LIMITS.allWrapperWork)} as they are read`);
    if (this.left < 0)
      throw new OverBudget(`its scripts come to more than ${sizeText(LIMITS.wrapperWork)} as they are read`);
  }

  /** For a step, a word or a line that is made of this text. */
  spendOn(text = ''): void {
    this.spend(WORD + text.length);
  }

  charge<Word extends { value: string }>(words: Word[]): Word[] {
    for (const { value } of words) this.spendOn(value);
    return words;
  }
}
