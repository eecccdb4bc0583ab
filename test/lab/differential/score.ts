import type { Trial, Verdict } from './trial.ts';

export const AGENT_MOMENTS = ['cold', 'gate', 'after'] as const;
export type Judge = (typeof AGENT_MOMENTS)[number] | 'kubeadm';
export const REQUIRED_AGREEMENT = 0.98;

export interface Score {
  trials: number;
  /** Trials in which the node really ran its pod. */
  harmless: number;
  falseFails: number;
  misses: number;
  agreement: number;
}

export function score(trials: Trial[], judge: Judge): Score {
  const judged = trials.filter((trial) => trial[judge]);
  const wrong = judged.filter((trial) => trial[judge]?.runs !== trial.truth.runs);
  const falseFails = wrong.filter(({ truth }) => truth.runs).length;
  return {
    trials: judged.length,
    harmless: judged.filter(({ truth }) => truth.runs).length,
    falseFails,
    misses: wrong.length - falseFails,
    agreement: 1 - wrong.length / judged.length,
  };
}

/** No false fail at any moment, and enough agreement at the moment that decides whether the kubelet is held. */
export function meetsRequirements(trials: Trial[]): boolean {
  const noFalseFail = AGENT_MOMENTS.every((moment) => score(trials, moment).falseFails === 0);
  return noFalseFail && score(trials, 'gate').agreement >= REQUIRED_AGREEMENT;
}

export function describeTrial(trial: Trial): string {
  const wrong = AGENT_MOMENTS.filter((moment) => trial[moment].runs !== trial.truth.runs);
  const said: Verdict = trial[wrong[0] ?? 'gate'];
  const result = wrong.length === 0 ? 'agreed' : `${trial.truth.runs ? 'FALSE FAIL' : 'MISS'} (${wrong.join(', ')})`;
  const lines = [`${result}: ${trial.change.name} [${trial.kubelet}]`, `  node:  ${trial.truth.reason}`];
  return [...lines, ...(said.runs ? [] : [`  agent: ${said.reason}`])].join('\n');
}
