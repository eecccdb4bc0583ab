import { posix } from 'node:path';
import { defineCheck, findingForGap } from '../src/facts/check.ts';
import { type ProgramReview, programReviews } from '../src/facts/node/programs.ts';
import { type Effect, type Finding, fail, pass, skip, warn } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';

const CONSEQUENCES: Readonly<Record<Effect, string>> = {
  kubelet: ' The node cannot start without it.',
  pods: ' No pod can start without it.',
  cluster: '',
};

export default defineCheck({
  id: 'binaries',
  title: 'every program that the kubelet and the runtime need is installed and can run',
  needs: { reviews: programReviews },
  judge({ reviews }) {
    const known = reviews.flatMap(({ value }) => value ?? []);
    const healthy = known.filter(({ trouble }) => !trouble);
    const names = [...new Set(healthy.map(({ program }) => posix.basename(program.name)))];
    const evidence = healthy.map(({ program }) => ({ path: program.path ?? program.name }));
    return [
      ...known.flatMap(judgeFault),
      ...reviews.flatMap(({ gap }) => (gap ? [findingForGap(gap)] : [])),
      names.length > 0
        ? pass(`${listed(names)} can run`, { evidence })
        : skip('the units name no program that loads (see units)'),
    ];
  },
});

function judgeFault({ program, neededBy, source, effect, trouble }: ProgramReview): Finding[] {
  if (!trouble) return [];
  const { fault, copies, fix, commands } = trouble;
  const subject = program.path ?? program.name;
  const elsewhere = copies.length > 0 ? ` A working copy is at ${listed(copies)}.` : '';
  const absent = neededBy.includes("'s ")
    ? `is not installed for ${neededBy}`
    : `is not installed where ${neededBy} looks`;
  const problem = {
    summary: `${subject} ${program.path ? fault.problem : absent}`,
    message: `${neededBy} needs ${subject}, which ${fault.problem}.${effect ? CONSEQUENCES[effect] : ' The node starts without it.'}${elsewhere}`,
    evidence: [source, fault.evidence],
    fix,
    commands,
  };
  return [effect ? fail({ ...problem, effect }) : warn(problem)];
}
