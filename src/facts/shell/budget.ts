import { CannotLook } from '../../model/errors.ts';
import { LIMITS, sizeText } from '../../model/limits.ts';

/** A word costs as much as this many characters more than its own. */
const WORD = 64;

export class OverBudget extends CannotLook {}

/** The work that is left for one unit's scripts. Any construct can be repeated or doubled, so each pays from this one sum. */
export class Budget {
  private left: number = LIMITS.wrapperWork;

  spend(characters: number): void {
    this.left -= characters;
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
