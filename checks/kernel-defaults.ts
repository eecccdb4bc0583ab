import { defineCheck, type Outcome, orElse } from '../src/facts/check.ts';
import { kernelTunables, type Tunable } from '../src/facts/node/kernel-defaults.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { howToSet } from '../src/faults/kubelet/edits.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { assignments, howToSetSysctls } from '../src/faults/node/sysctl.ts';
import { pass, unknown } from '../src/model/finding.ts';
import type { Fix } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';

export default defineCheck({
  id: 'kernel-defaults',
  title: 'the six kernel settings that the kubelet insists on are right, or it may change them',
  needs: { node: thisNode, tunables: kernelTunables },
  judge({ node, tunables }) {
    const wrong = tunables.filter(({ now, wanted }) => now && now.value !== wanted);
    const isProtected = node.kubelet.get<boolean>('protectKernelDefaults').value;
    return forStage(node, isProtected ? judgeProtected(node, tunables, wrong) : [judgeWritable(wrong)]);
  },
});

const actual = (tunables: Tunable[]): string => tunables.map(({ key, now }) => `${key}=${now?.value}`).join(', ');
const demanded = (tunables: Tunable[]): string => assignments(tunables).join(', ');

function onTheMachine(locked: Tunable[]): Fix {
  return {
    text: `Set ${demanded(locked)} on the machine that runs this container.`,
    alternatives: ['In a user namespace, the feature gate KubeletInUserNamespace makes the kubelet do without them.'],
  };
}

function judgeWritable(wrong: Tunable[]): Outcome {
  const locked = wrong.filter((tunable) => tunable.locked);
  if (locked.length === 0) return pass('protectKernelDefaults is false, so the kubelet sets what it needs');
  return {
    stops: 'kubelet',
    cause: 'kernel-defaults-read-only',
    message: `The kubelet will exit at start, because it must change ${listed(locked.map(({ key }) => key))}, and /proc/sys is not writable here, as is usual in a container.`,
    evidence: locked.flatMap((tunable) => [tunable.now?.source, tunable.locked]),
    observed: actual(locked),
    expected: demanded(locked),
    fix: onTheMachine(locked),
  };
}

function judgeProtected({ kubelet }: ThisNode, tunables: Tunable[], wrong: Tunable[]): readonly Outcome[] {
  const { source } = kubelet.get('protectKernelDefaults');
  const later = tunables.filter(
    (one) => !wrong.includes(one) && (one.lostAtBoot || (one.atBoot && one.atBoot.value !== one.wanted)),
  );
  const unseen = tunables.filter(({ now }) => !now);
  const change = (changes: Tunable[]): Pick<Problem, 'expected' | 'fix'> => ({
    expected: demanded(changes),
    fix: changes.some(({ locked }) => locked)
      ? onTheMachine(changes)
      : {
          ...howToSetSysctls(changes),
          alternatives: [`${howToSet(kubelet, 'protectKernelDefaults', false).text} It then sets them itself.`],
        },
  });
  const problems: Outcome[] = [];
  if (wrong.length > 0) {
    problems.push({
      stops: 'kubelet',
      cause: 'kernel-defaults-differ',
      summary: 'kernel settings differ from what protectKernelDefaults demands',
      message: `The kubelet will exit at start, because protectKernelDefaults forbids it to change ${listed(wrong.map(({ key }) => key))}. Only the exact values will do.`,
      evidence: [source, ...wrong.flatMap(({ now, atBoot }) => [now?.source, atBoot?.source])],
      observed: actual(wrong),
      ...change(wrong),
    });
  }
  if (later.length > 0) {
    problems.push({
      cause: 'kernel-defaults-differ-at-boot',
      message: `After the next boot the kubelet will exit at start, because it may not change ${listed(later.map(({ key }) => key))}.`,
      evidence: [source, ...later.map(({ atBoot }) => atBoot?.source)],
      observed: later
        .map(({ key, atBoot }) => (atBoot ? `${key}=${atBoot.value} at boot` : `no file sets ${key}`))
        .join(', '),
      ...change(later),
    });
  }
  if (unseen.length > 0) problems.push(unknown(`/proc/sys does not show ${listed(unseen.map(({ key }) => key))}`));
  return orElse(
    problems,
    pass('the kernel settings are those that protectKernelDefaults demands', { evidence: [source] }),
  );
}
