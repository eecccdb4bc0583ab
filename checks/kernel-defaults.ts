import { defineCheck, orElse } from '../src/facts/check.ts';
import { kernelTunables, type Tunable } from '../src/facts/node/kernel-defaults.ts';
import { sysctlCommands } from '../src/facts/node/sysctl.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { type Finding, fail, pass, unknown, warn } from '../src/model/finding.ts';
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
const demanded = (tunables: Tunable[]): string => tunables.map(({ key, wanted }) => `${key}=${wanted}`).join(', ');

function judgeWritable(wrong: Tunable[]): Finding {
  const locked = wrong.filter((tunable) => tunable.locked);
  if (locked.length === 0) return pass('protectKernelDefaults is false, so the kubelet sets what it needs');
  return fail({
    effect: 'kubelet',
    summary: 'the kubelet cannot write the kernel settings that it needs',
    message: `The kubelet will exit at start, because it must change ${listed(locked.map(({ key }) => key))}, and /proc/sys is not writable here, as is usual in a container.`,
    evidence: locked.flatMap((tunable) => [tunable.now?.source, tunable.locked]),
    observed: actual(locked),
    expected: demanded(locked),
    fix: `Set ${demanded(locked)} on the machine that runs this container. In a user namespace, the feature gate KubeletInUserNamespace makes the kubelet do without them.`,
  });
}

function judgeProtected({ kubelet }: ThisNode, tunables: Tunable[], wrong: Tunable[]): readonly Finding[] {
  const { source } = kubelet.get('protectKernelDefaults');
  const later = tunables.filter(
    (one) => !wrong.includes(one) && (one.lostAtBoot || (one.atBoot && one.atBoot.value !== one.wanted)),
  );
  const unseen = tunables.filter(({ now }) => !now);
  const advice = (changes: Tunable[]): { expected: string; fix: string; commands: string[] } => ({
    expected: demanded(changes),
    fix: `Set ${demanded(changes)}, now and in /etc/sysctl.d${kubelet.openshift ? ' (through a MachineConfig)' : ''}. To let the kubelet set them instead: ${kubelet.howToSet('protectKernelDefaults', false).fix}`,
    commands: sysctlCommands(changes),
  });
  const findings: Finding[] = [];
  if (wrong.length > 0) {
    findings.push(
      fail({
        effect: 'kubelet',
        summary: 'kernel settings differ from what protectKernelDefaults demands',
        message: `The kubelet will exit at start, because protectKernelDefaults forbids it to change ${listed(wrong.map(({ key }) => key))}. Only the exact values will do.`,
        evidence: [source, ...wrong.flatMap(({ now, atBoot }) => [now?.source, atBoot?.source])],
        observed: actual(wrong),
        ...advice(wrong),
      }),
    );
  }
  if (later.length > 0) {
    findings.push(
      warn({
        summary: 'after the next boot, kernel settings will differ from what protectKernelDefaults demands',
        message: `After the next boot the kubelet will exit at start, because it may not change ${listed(later.map(({ key }) => key))}.`,
        evidence: [source, ...later.map(({ atBoot }) => atBoot?.source)],
        observed: later
          .map(({ key, atBoot }) => (atBoot ? `${key}=${atBoot.value} at boot` : `no file sets ${key}`))
          .join(', '),
        ...advice(later),
      }),
    );
  }
  if (unseen.length > 0) findings.push(unknown(`/proc/sys does not show ${listed(unseen.map(({ key }) => key))}`));
  return orElse(
    findings,
    pass('the kernel settings are those that protectKernelDefaults demands', { evidence: [source] }),
  );
}
