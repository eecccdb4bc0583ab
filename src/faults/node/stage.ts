import type { Outcome } from '../../facts/check.ts';
import type { ThisNode } from '../../facts/node/this-node.ts';

/** Until a node has joined, its installer may still prepare the host or choose other settings. So nothing fails. */
export function forStage({ stage }: ThisNode, outcomes: readonly Outcome[]): readonly Outcome[] {
  if (stage !== 'not-joined') return outcomes;
  return outcomes.map((outcome) =>
    'stops' in outcome && outcome.stops
      ? {
          ...outcome,
          stops: undefined,
          message: `${outcome.message} This is only a warning, since the node has not joined yet and its installer may still see to it.`,
        }
      : outcome,
  );
}
