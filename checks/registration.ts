import { defineCheck, findingForGap } from '../src/facts/check.ts';
import { serverVersion } from '../src/facts/cluster/server-version.ts';
import { attempt, optional, unlessOldSnapshot } from '../src/facts/fact.ts';
import { kubeletVersion } from '../src/facts/kubelet/launch.ts';
import { registration } from '../src/faults/cluster/registration.ts';
import { skewProblems } from '../src/faults/cluster/skew.ts';
import { kubeletChange } from '../src/faults/upgrade/changes.ts';
import { skippedReleases } from '../src/faults/upgrade/steps.ts';

const needs = {
  asked: attempt(unlessOldSnapshot(registration)),
  kubelet: optional(kubeletVersion),
  server: serverVersion,
  change: kubeletChange,
  skipped: skippedReleases,
};

export default defineCheck({
  id: 'registration',
  title: "the API server accepts the kubelet's login and version, and its Node is Ready",
  needs,
  judge({ asked, kubelet, server, change, skipped }) {
    // A kubelet that is too new already is no matter of planning.
    const isPlanned = change !== undefined && change.from.minor <= (server?.value.minor ?? 0);
    const skew = [...skewProblems(kubelet, server, isPlanned), ...skipped];
    const outcomes = asked.gap ? [findingForGap(asked.gap)] : asked.value;
    return skew.length > 0 ? [...skew, ...outcomes.filter((one) => !('status' in one))] : outcomes;
  },
});
