import { defineCheck, orElse } from '../src/facts/check.ts';
import { type InotifyUse, inotifyUse } from '../src/facts/node/inotify.ts';
import { setsFirst } from '../src/facts/node/sysctl.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { howToSetSysctls } from '../src/faults/node/sysctl.ts';
import { pass } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';

export default defineCheck({
  id: 'inotify',
  title: 'root has inotify instances and watches left for the kubelet',
  needs: { node: thisNode, uses: inotifyUse },
  judge({ node, uses }) {
    const problems = uses.flatMap((use) => judgeLimit(node, use));
    return forStage(node, orElse(problems, pass(uses.map(({ key, limit }) => `${key} is ${limit}`).join(', '))));
  },
});

function judgeLimit({ kubelet }: ThisNode, use: InotifyUse): Problem[] {
  const { key, limit, usual, wanted, exhausted, holders, now, atBoot } = use;
  const raisesIt = kubelet.launch.preparations.some(({ args }) => args.some((word) => word.startsWith(`${key}=`)));
  if ((!exhausted && limit >= usual) || raisesIt || setsFirst(kubelet.launch, use, wanted)) return [];
  const details = {
    evidence: [now?.source, atBoot?.source],
    observed:
      holders
        .slice(0, 5)
        .map(([name, count]) => `${name} holds ${count}`)
        .join(', ') || undefined,
    fix: howToSetSysctls([use]),
  };
  if (!exhausted) {
    const message = `${key} is ${limit}, below the kernel's default of ${usual}. The kubelet exits if it starts when none are left.`;
    return [{ ...details, cause: 'inotify-limit-low', summary: `${key} is low`, message }];
  }
  // A kubelet that restarts first gives back what it holds.
  const getsItBack = holders.some(([name]) => name === 'kubelet');
  const consequence = getsItBack
    ? 'New pods may fail and the kubelet may not start again'
    : 'The kubelet will exit at start';
  return [
    {
      ...details,
      cause: 'inotify-exhausted',
      stops: getsItBack ? undefined : 'kubelet',
      summary: `root has used up ${key}`,
      message: `${consequence}, because root's programs hold all ${limit} that ${key} allows.`,
    },
  ];
}
