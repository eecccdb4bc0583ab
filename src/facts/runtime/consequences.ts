import type { Finding } from '../../model/finding.ts';
import { type Fact, optional } from '../fact.ts';
import { layout } from '../installer/layout.ts';
import { upgradeNote } from '../kubelet/upgrades.ts';
import { type Fault, findingOf } from './fault.ts';
import { runtimeNow } from './health.ts';
import { runtime } from './selection.ts';

/** Turns a fault in the runtime's files into a finding that is true for this host, as it runs now. */
export const judgeFault: Fact<(fault: Fault) => Finding> = async ({ host, settings, get }) => {
  const [name, { kind }, now] = await Promise.all([get(layout), get(runtime), get(optional(runtimeNow))]);
  const isPreview = host.live && settings.assume[kind] !== undefined;
  return (fault) => {
    const finding = findingOf(fault, name);
    const path = finding.evidence[0]?.path;
    if (isPreview && path) return { ...finding, fix: finding.fix + upgradeNote(name, path) };
    if (!fault.stops || fault.stops === 'pods' || now?.answer?.outcome !== 'serves') return finding;
    return {
      ...finding,
      message: `${finding.message} The runtime still answers, with the settings that it started with: this strikes at its next restart.`,
    };
  };
};
