import { defineCheck, findingForGap } from '../src/facts/check.ts';
import { attempt, type Fact, optional } from '../src/facts/fact.ts';
import { runsFirst } from '../src/facts/launch/preparations.ts';
import { type CgroupLayout, cgroupLayout } from '../src/facts/system/cgroups.ts';
import { forStage, type Node, thisNode } from '../src/facts/system/node.ts';
import {
  type ActiveSwap,
  activeSwap,
  bootSwapoff,
  earlierSwapoff,
  type SwapStarter,
  swapAllowance,
  swapStarters,
} from '../src/facts/system/swap.ts';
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
  title: 'Swap is off, or the kubelet tolerates it',
  needs,
  judge({ node, active, starters, earlier, atBoot, allowance, cgroups }) {
    const failSwapOn = node.kubelet.get<boolean>('failSwapOn');
    const swapoff = ownSwapoff(node, active.value ?? []);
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

function ownSwapoff({ kubelet }: Node, active: readonly ActiveSwap[]): Evidence | undefined {
  const stops =
    runsFirst(kubelet.launch, 'dphys-swapfile', /^swapoff$/) ??
    kubelet.launch.preparations.find(
      ({ program, args }) =>
        program === 'systemctl' && args.includes('stop') && args.some((word) => /swap|zram/.test(word)),
    );
  if (stops) return stops.source;
  const runs = kubelet.launch.preparations.filter(({ program }) => program === 'swapoff');
  const words = runs.flatMap(({ args }) => args);
  // A label, a UUID or a link may well name the device in use.
  const isPlain = (word: string): boolean => /^(?:-v|\/(?!dev\/(?:disk|mapper)\/)[\w/.-]+)$/.test(word);
  const coversAll =
    !words.every(isPlain) || (active.length > 0 && active.every(({ device }) => words.includes(device)));
  return coversAll ? runs[0]?.source : undefined;
}

function orTolerate({ kubelet }: Node): string {
  return `To keep swap instead: ${kubelet.howToSet('failSwapOn', false).fix}`;
}

function namesOf(starters: readonly SwapStarter[]): string {
  return listed([...new Set(starters.map(({ name }) => name))]);
}

function swapIsOn(
  node: Node,
  active: ActiveSwap[],
  starters: SwapStarter[],
  { earlier, allowance }: { earlier?: Evidence; allowance?: Evidence },
): Finding {
  const lost = allowance ? ` ${place(allowance)} says false, but has no effect.` : '';
  const lasting =
    starters.length > 0
      ? `, and stop ${namesOf(starters)} from turning it on again at the next boot.`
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

function swapReturns(node: Node, starters: SwapStarter[]): Finding {
  return warn({
    summary: 'swap will be on after the next boot',
    message: `At the next boot ${namesOf(starters)} will turn swap on. The kubelet will then exit at start, because failSwapOn is true.`,
    evidence: starters.map(({ source }) => source),
    fix: `Stop ${namesOf(starters)} from turning swap on. ${orTolerate(node)}`,
    commands: starters.map(({ command }) => command),
  });
}

function limitedSwapOnV1({ kubelet }: Node, cgroups: CgroupLayout | undefined): Finding[] {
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
