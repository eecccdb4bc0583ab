import * as v from 'valibot';
import { CannotLook } from '../../model/errors.ts';
import { type Details, EFFECTS, type Effect, type Finding, finding, STATUSES } from '../../model/finding.ts';
import { clipped } from '../../model/text.ts';

/** A plugin has no cause in the catalogue, and gives its fix and commands as strings. */
type PluginProblem = Details & Required<Pick<Finding, 'summary' | 'message' | 'fix'>>;

export function fail(problem: PluginProblem & { effect: Effect }): Finding {
  return finding('fail', problem.summary, { basis: 'predicted', ...problem });
}

export function warn(problem: PluginProblem): Finding {
  return finding('warn', problem.summary, { basis: 'predicted', ...problem });
}

const text = v.optional(v.string());
const schema = v.array(
  v.object({
    status: v.picklist(STATUSES),
    summary: text,
    message: text,
    effect: v.optional(v.picklist(EFFECTS)),
    evidence: v.optional(v.array(v.object({ path: v.string(), line: v.optional(v.number()), text })), []),
    observed: text,
    expected: text,
    fix: text,
    commands: v.optional(v.array(v.string())),
    transient: v.optional(v.boolean()),
    neverHolds: text,
  }),
);

/** Holds what a plugin gave to the rules of a built-in finding, and fills in what it left out. */
export function pluginFindings(path: string, given: unknown): Finding[] {
  const { success, output, issues } = v.safeParse(schema, [given].flat());
  if (!success)
    throw new CannotLook(
      `${path} gave a finding that is not valid, at ${v.getDotPath(issues[0])}: ${issues[0].message}`,
    );
  return output.map(({ summary, message = summary, effect, fix, ...rest }) => {
    const problem = rest.status === 'fail' || rest.status === 'warn';
    return {
      ...rest,
      summary: summary || clipped(message?.split('\n')[0] || `${path} says ${rest.status}`, 160),
      message: message || `${path} says ${rest.status}, and gives no reason.`,
      effect: rest.status === 'fail' ? (effect ?? 'kubelet') : undefined,
      fix: fix ?? (problem ? `Mend what the plugin reports; ${path} shows what it tests.` : undefined),
    };
  });
}
