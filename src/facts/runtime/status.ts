import { type CriSocket, type RuntimeStatus, runtimeStatus } from '../../host/probes/cri/status.ts';
import { NotApplicable } from '../../model/errors.ts';
import type { Fact } from '../fact.ts';
import { runtimeNow } from './now.ts';

/** The socket of a runtime that has just answered. */
export const criSocket: Fact<CriSocket> = async ({ get }) => {
  const { socket, answer } = await get(runtimeNow);
  if (answer?.outcome !== 'serves' || answer.api === 'docker') throw new NotApplicable('no runtime serves CRI');
  return { socket, api: answer.api };
};

export const statusOfRuntime: Fact<RuntimeStatus> = async ({ host, get }) =>
  host.probe(runtimeStatus, await get(criSocket));
