import type { CauseId } from './causes/index.ts';
import type { Evidence } from './evidence.ts';
import type { Finding } from './finding.ts';

/** A failure that the model of the host's files predicts. */
export interface Prediction {
  check: string;
  finding: Finding;
}

/** What a real program did or said, and which predictions that bears on. The engine reconciles the two. */
export type Observation =
  /**
   * It failed, as the finding that carries this reports. `cause` is what its words are known to mean. A prediction with
   * that cause and effect explains it without being asked for here.
   */
  | {
      kind: 'refusal';
      line: Required<Pick<Evidence, 'path' | 'text'>>;
      explainedBy(one: Prediction, cause?: CauseId): boolean;
    }
  /**
   * It is on record as failing, as the finding that carries this reports. That is weaker than a refusal: it comes
   * after all else, and leaves it to the other finding whether the kubelet may be held. Any finding with the same
   * cause explains it. One that it only `followsFrom` makes it a warning, and so does a pass of the check `overIfPasses`.
   */
  | {
      kind: 'logged';
      line: Evidence;
      explainedBy(one: Prediction): boolean;
      followsFrom?(one: Prediction): boolean;
      overIfPasses?: string;
    }
  /** It bears a prediction out, and has nothing to report without one. */
  | { kind: 'confirmation'; line: Evidence; confirms(one: Prediction): boolean }
  /** It does what was predicted to fail. `says` is a clause, such as "containerd has just run a pod". */
  | { kind: 'success'; says: string; onSameFiles: boolean; contradicts(one: Prediction): boolean };

/** What a check returns when it has asked a real program. The observations go no further than the engine. */
export type Observed<Outcome> = Outcome & { observations?: readonly Observation[] };
