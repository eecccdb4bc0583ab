import { defineCheck, orElse } from '../src/facts/check.ts';
import { type InotifyUse, inotifyUse } from '../src/facts/node/inotify.ts';
import { setsFirst, sysctlCommands } from '../src/facts/node/sysctl.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { type Finding, fail, pass, warn } from '../src/model/finding.ts';

export default defineCheck({
  id: 'inotify',
  title: 'root has inotify instances and watches left for the kubelet',
  needs: { node: thisNode, uses: inotifyUse },
  judge({ node, uses }) {
    const findings = uses.flatMap((use) => judgeLimit(node, use));
    return forStage(node, orElse(findings, pass(uses.map(({ key, limit }) => `${key} is ${limit}`).join(', '))));
  },
});

function judgeLimit({ kubelet }: ThisNode, use: InotifyUse): Finding[] {
  const { key, limit, usual, wanted, exhausted, holders, now, atBoot } = use;
  const raisesIt = kubelet.launch.preparations.some(({ args }) => args.some((word) => word.startsWith(`${key}=`)));
  if ((!exhausted && limit >= usual) || raisesIt || setsFirst(kubelet.launch, use, wanted)) return [];
  const advice = {
    evidence: [now?.source, atBoot?.source],
    observed:
      holders
        .slice(0, 5)
        .map(([name, count]) => `${name} holds ${count}`)
        .join(', ') || undefined,
    fix: `Raise ${key} to ${wanted}, now and in /etc/sysctl.d.`,
    commands: sysctlCommands([use]),
  };
  if (!exhausted) {
    const message = `${key} is ${limit}, below the kernel's default of ${usual}. The kubelet exits if it starts when none are left.`;
    return [warn({ ...advice, summary: `${key} is low`, message })];
  }
  const summary = `root has used up ${key}`;
  const cause = `root's programs hold all ${limit} that ${key} allows`;
  // A kubelet that restarts first gives back what it holds.
  return holders.some(([name]) => name === 'kubelet')
    ? [
        warn({
          ...advice,
          summary,
          message: `New pods may fail and the kubelet may not start again, because ${cause}.`,
        }),
      ]
    : [fail({ ...advice, effect: 'kubelet', summary, message: `The kubelet will exit at start, because ${cause}.` })];
}
