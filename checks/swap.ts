import { defineCheck, findingForGap } from '../src/facts/check.ts';
import { attempt, type Fact, optional } from '../src/facts/fact.ts';
import { type ActiveSwap, activeSwap, type SwapStarter, swapStarters } from '../src/facts/node/swap.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { type CgroupLayout, cgroupLayout } from '../src/facts/system/cgroups.ts';
import { bootSwapoff, earlierSwapoff, ownSwapoff, swapAllowance } from '../src/facts/system/swap-remedies.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { type Finding, fail, pass, warn } from '../src/model/finding.ts';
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
    const judgeSwap = (): Finding => {
      if (!failSwapOn.value) return pass('the kubelet tolerates swap', { evidence: [failSwapOn.source] });
      if (swapoff) return pass("the kubelet's unit turns swap off first", { evidence: [swapoff] });
      if (active.value?.length) return swapIsOn(node, active.value, starters, { earlier, allowance });
      if (starters.length > 0 && !atBoot) return swapReturns(node, starters);
      return active.gap ? findingForGap(active.gap) : pass('swap is off');
    };
    return forStage(node, [judgeSwap(), ...limitedSwapOnV1(node, cgroups)]);
  },
});

function orTolerate({ kubelet }: ThisNode): string {
  return `To keep swap instead: ${kubelet.howToSet('failSwapOn', false).fix}`;
}

function namesOf(starters: readonly SwapStarter[]): string {
  return listed([...new Set(starters.map(({ name }) => name))]);
}

function adviceOf(starters: readonly SwapStarter[]): string {
  return listed(starters.map(({ advice }) => advice));
}

function swapIsOn(
  node: ThisNode,
  active: ActiveSwap[],
  starters: SwapStarter[],
  { earlier, allowance }: { earlier?: Evidence; allowance?: Evidence },
): Finding {
  const lost = allowance ? ` ${place(allowance)} says false, but has no effect.` : '';
  const lasting =
    starters.length > 0
      ? `, and ${adviceOf(starters)}, so that it stays off after a boot.`
      : '. If it returns at the next boot, mask the unit that systemctl --type swap lists.';
  const devices = listed(active.map(({ device }) => device));
  const problem = {
    summary: 'swap is on, and the kubelet does not tolerate it',
    message: `The kubelet will exit at start, because swap is on (${devices}) and failSwapOn is true.${lost}`,
    evidence: [
      ...[...active, ...starters].map(({ source }) => source),
      node.kubelet.get('failSwapOn').source,
      allowance,
      earlier,
    ],
    fix: `Turn swap off${lasting} ${orTolerate(node)}`,
    commands: ['swapoff -a', ...starters.map(({ command }) => command)],
  };
  if (!earlier) return fail({ ...problem, effect: 'kubelet' });
  const message = `Swap is on (${devices}) and failSwapOn is true. The kubelet will exit at start, unless ${place(earlier)} runs swapoff again first.`;
  return warn({ ...problem, message });
}

function swapReturns(node: ThisNode, starters: SwapStarter[]): Finding {
  return warn({
    summary: 'swap will be on after the next boot',
    message: `At the next boot ${namesOf(starters)} will turn swap on. The kubelet will then exit at start, because failSwapOn is true.`,
    evidence: starters.map(({ source }) => source),
    fix: `Before the next boot, ${adviceOf(starters)}. ${orTolerate(node)}`,
    commands: starters.map(({ command }) => command),
  });
}

function limitedSwapOnV1({ kubelet }: ThisNode, cgroups: CgroupLayout | undefined): Finding[] {
  if (cgroups?.version !== 1 || !kubelet.version || !atLeast(kubelet.version, '1.30')) return [];
  const behavior = kubelet.get<string>('memorySwap.swapBehavior');
  if (behavior.value !== 'LimitedSwap' || kubelet.gate('NodeSwap')?.value === false) return [];
  const remedy = kubelet.howToSet('memorySwap.swapBehavior', 'NoSwap');
  return [
    fail({
      effect: 'kubelet',
      summary: 'LimitedSwap needs cgroup v2',
      message: 'The kubelet will exit at start, because swapBehavior is LimitedSwap and this host uses cgroup v1.',
      evidence: [behavior.source, cgroups.source],
      fix: `${remedy.fix} For pods to use swap, boot with systemd.unified_cgroup_hierarchy=1 instead.`,
      commands: remedy.commands,
    }),
  ];
}
