import { defineCheck, findingForGap, type Outcome } from '../src/facts/check.ts';
import { attempt, type Fact, optional } from '../src/facts/fact.ts';
import { type ActiveSwap, activeSwap, type SwapStarter, swapStarters } from '../src/facts/node/swap.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { type CgroupLayout, cgroupLayout } from '../src/facts/system/cgroups.ts';
import { howToSet } from '../src/faults/kubelet/edits.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { bootSwapoff, earlierSwapoff, ownSwapoff, swapAllowance } from '../src/faults/node/swap-workarounds.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { commentOut, type Fix, replaceLine, run, type Step, systemctl } from '../src/model/fix.ts';
import { sizeText } from '../src/model/limits.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';
import { atLeast } from '../src/model/version.ts';

/** The search through other units is left out on the usual host, which has no swap at all. */
function givenSwap(fact: Fact<Evidence | undefined>): Fact<Evidence | undefined> {
  return async ({ get }) => {
    const found = [...((await get(optional(activeSwap))) ?? []), ...(await get(swapStarters))];
    return found.length > 0 ? get(fact) : undefined;
  };
}

const needs = {
  node: thisNode,
  active: attempt(activeSwap),
  starters: swapStarters,
  earlier: givenSwap(earlierSwapoff),
  atBoot: givenSwap(bootSwapoff),
  allowance: givenSwap(swapAllowance),
  cgroups: optional(cgroupLayout),
};

export default defineCheck({
  id: 'swap',
  title: 'swap is off, or the kubelet tolerates it',
  needs,
  judge({ node, active, starters, earlier, atBoot, allowance, cgroups }) {
    const failSwapOn = node.kubelet.get<boolean>('failSwapOn');
    const swapoff = ownSwapoff(node.kubelet.launch, active.value ?? []);
    const judgeSwap = (): Outcome => {
      if (!failSwapOn.value) return pass('the kubelet tolerates swap', { evidence: [failSwapOn.source] });
      if (swapoff) return pass("the kubelet's unit turns swap off first", { evidence: [swapoff] });
      if (active.value?.length) return swapIsOn(node, active.value, starters, { earlier, allowance });
      if (starters.length > 0 && !atBoot) return swapReturns(node, starters);
      return active.gap ? findingForGap(active.gap) : pass('swap is off');
    };
    return forStage(node, [judgeSwap(), ...limitedSwapOnV1(node, cgroups)]);
  },
});

function stopping({ kind, name, source }: SwapStarter): { words: string; step: Step } {
  if (kind === 'fstab') return { words: `comment out ${place(source)}`, step: commentOut(source) };
  const off = 'ResourceDisk.EnableSwap=n';
  if (kind === 'waagent') return { words: `set ${off} in ${place(source)}`, step: replaceLine(source, off) };
  const verb = kind === 'wanted-unit' ? 'mask' : 'disable';
  return { words: `${verb} ${name}`, step: systemctl(verb, name) };
}

/** `say` is given what must be done about the next boot. */
function keepingOff({ kubelet }: ThisNode, starters: SwapStarter[], say: (words: string) => string): Fix {
  const changes = starters.map(stopping);
  return {
    text: say(listed([...new Set(changes.map(({ words }) => words))])),
    steps: changes.map(({ step }) => step),
    alternatives: [`${howToSet(kubelet, 'failSwapOn', false).text} Swap can then stay on.`],
  };
}

function swapIsOn(
  node: ThisNode,
  active: ActiveSwap[],
  starters: SwapStarter[],
  { earlier, allowance }: { earlier?: Evidence; allowance?: Evidence },
): Problem {
  const lost = allowance ? ` ${place(allowance)} says false, but has no effect.` : '';
  const devices = listed(active.map(({ device }) => device));
  const used = active.reduce((sum, { usedBytes }) => sum + usedBytes, 0);
  const { steps = [], ...fix } = keepingOff(node, starters, (words) =>
    words
      ? `Turn swap off, and ${words}, so that it stays off after a boot.`
      : 'Turn swap off. If it returns at the next boot, mask the unit that systemctl --type swap lists.',
  );
  return {
    cause: 'swap-on',
    stops: earlier ? undefined : 'kubelet',
    summary: 'swap is on, and the kubelet does not tolerate it',
    message: earlier
      ? `Swap is on (${devices}) and failSwapOn is true. The kubelet will exit at start, unless ${place(earlier)} runs swapoff again first.`
      : `The kubelet will exit at start, because swap is on (${devices}) and failSwapOn is true.${lost}`,
    evidence: [
      ...[...active, ...starters].map(({ source }) => source),
      node.kubelet.get('failSwapOn').source,
      allowance,
      earlier,
    ],
    fix: {
      ...fix,
      steps: [run('swapoff', '-a'), ...steps],
      disrupts:
        used > 0 ? `Swap holds ${sizeText(used)}. If memory has no room for that, pods may be killed.` : undefined,
    },
  };
}

function swapReturns(node: ThisNode, starters: SwapStarter[]): Problem {
  const names = listed([...new Set(starters.map(({ name }) => name))]);
  return {
    cause: 'swap-on-at-boot',
    message: `At the next boot ${names} will turn swap on. The kubelet will then exit at start, because failSwapOn is true.`,
    evidence: starters.map(({ source }) => source),
    fix: keepingOff(node, starters, (words) => `Before the next boot, ${words}.`),
  };
}

function limitedSwapOnV1({ kubelet }: ThisNode, cgroups: CgroupLayout | undefined): Problem[] {
  if (cgroups?.version !== 1 || !kubelet.version || !atLeast(kubelet.version, '1.30')) return [];
  const behavior = kubelet.get<string>('memorySwap.swapBehavior');
  if (behavior.value !== 'LimitedSwap' || kubelet.gate('NodeSwap')?.value === false) return [];
  return [
    {
      stops: 'kubelet',
      cause: 'limited-swap-on-cgroup-v1',
      message: 'The kubelet will exit at start, because swapBehavior is LimitedSwap and this host uses cgroup v1.',
      evidence: [behavior.source, cgroups.source],
      fix: {
        ...howToSet(kubelet, 'memorySwap.swapBehavior', 'NoSwap'),
        alternatives: ['For pods to use swap, boot with systemd.unified_cgroup_hierarchy=1.'],
      },
    },
  ];
}
