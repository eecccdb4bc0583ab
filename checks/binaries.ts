import { posix } from 'node:path';
import { defineCheck, findingForGap } from '../src/facts/check.ts';
import { type ProgramReview, programReviews } from '../src/facts/node/programs.ts';
import type { ProgramFault } from '../src/facts/programs/faults.ts';
import { place } from '../src/model/evidence.ts';
import { type Finding, fail, type Problem, pass, skip, warn } from '../src/model/finding.ts';
import { listed, shellQuote } from '../src/model/text.ts';

export default defineCheck({
  id: 'binaries',
  title: 'every program that the kubelet and the runtime need is installed and can run',
  needs: { reviews: programReviews },
  judge({ reviews }) {
    const known = reviews.flatMap(({ value }) => value ?? []);
    const healthy = known.filter(({ program }) => !program.fault);
    const names = [...new Set(healthy.map(({ program }) => posix.basename(program.name)))];
    const evidence = healthy.map(({ program }) => ({ path: program.path ?? program.name }));
    return [
      ...known.flatMap((review) => (review.program.fault ? [judgeFault(review, review.program.fault)] : [])),
      ...reviews.flatMap(({ gap }) => (gap ? [findingForGap(gap)] : [])),
      names.length > 0
        ? pass(`${listed(names)} can run`, { evidence })
        : skip('the units name no program that loads (see units)'),
    ];
  },
});

function judgeFault(review: ProgramReview, fault: ProgramFault): Finding {
  const { program, neededBy, source, effect, copies } = review;
  const subject = program.path ?? program.name;
  const consequence = {
    kubelet: ' The node cannot start without it.',
    pods: ' No pod can start without it.',
    cluster: '',
  };
  const elsewhere = copies.length > 0 ? ` A working copy is at ${listed(copies)}.` : '';
  const problem: Problem = {
    summary: program.path ? `${subject} ${fault.problem}` : `${subject} is not installed where ${neededBy} looks`,
    message: `${neededBy} needs ${subject}, which ${fault.problem}.${effect ? consequence[effect] : ''}${elsewhere}`,
    evidence: [source, fault.evidence],
    ...(fault.fix === undefined ? installAdvice(review) : { fix: fault.fix, commands: fault.commands }),
  };
  return effect ? fail({ ...problem, effect }) : warn(problem);
}

function installAdvice({
  program,
  source,
  copies: [copy],
  fixIfMissing,
}: ProgramReview): Pick<Problem, 'fix' | 'commands'> {
  const name = posix.basename(program.name);
  const folder = program.searched.includes('/usr/local/bin')
    ? '/usr/local/bin'
    : (program.searched[0] ?? '/usr/local/bin');
  const target = program.path ?? `${folder}/${name}`;
  const otherwise = source ? `, or correct ${place(source)}` : '';
  if (copy === undefined)
    return { fix: fixIfMissing ?? `Install ${name} as ${target}, from its package or its release${otherwise}.` };
  return {
    fix: `Link ${target} to ${copy}${otherwise}.`,
    commands: [`mkdir -p ${shellQuote(posix.dirname(target))}`, `ln -sfn ${shellQuote(copy)} ${shellQuote(target)}`],
  };
}
