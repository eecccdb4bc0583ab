import { type Attempt, attempt, type Fact, optional } from '../../facts/fact.ts';
import { kubeletVersion } from '../../facts/kubelet/launch.ts';
import type { RuntimeKind } from '../../facts/runtime/daemon.ts';
import { RUNTIMES } from '../../facts/runtime/index.ts';
import { runtime } from '../../facts/runtime/selection.ts';
import { cgroupLayout } from '../../facts/system/cgroups.ts';
import type { Problem } from '../../model/problem.ts';
import { type Version, within } from '../../model/version.ts';
import { RUNTIME_FAULTS } from './index.ts';
import { oldRuncFaults } from './runc-version.ts';

export interface VersionReview {
  kind: RuntimeKind;
  version: Version;
  kubelet: Attempt<Version>;
  faults: Problem[];
}

export const versionReview: Fact<VersionReview> = async ({ get }) => {
  const { kind } = await get(runtime);
  const [version, kubelet, cgroups] = await Promise.all([
    get(RUNTIMES[kind].version),
    get(attempt(kubeletVersion)),
    get(optional(cgroupLayout)),
  ]);
  const { engine, launch } = RUNTIMES[kind];
  const versions = new Map([[kind, version]]);
  const behind = engine && (await get(optional(engine.version)));
  if (behind) versions.set(engine.kind, behind);
  const path = (await get(optional(launch)))?.program.path;

  const faults = [...versions].flatMap(([daemon, own]) =>
    RUNTIME_FAULTS[daemon].mismatches.flatMap(({ cause, stops, reason, fix, ...row }): Problem[] => {
      if (!within(own, row.runtime) || (row.cgroupVersion && row.cgroupVersion !== cgroups?.version)) return [];
      if (row.kubelet && !(kubelet.value && within(kubelet.value, row.kubelet))) return [];
      const [{ title }, partner] = [RUNTIMES[daemon], row.kubelet ? `kubelet ${kubelet.value?.text}` : 'cgroup v2'];
      const exits = row.kubelet ? 'The kubelet will exit at start' : `${title} will not start`;
      const consequence = !stops ? 'The kubelet may refuse to start' : stops === 'pods' ? 'No pod will start' : exits;
      const message = `${consequence}: ${title} ${own.text} ${reason}.`;
      const summary = `${title} ${own.text} does not fit ${partner}`;
      return [{ cause, stops, summary, message, evidence: path ? [{ path }] : [], fix: fix(title) }];
    }),
  );
  if (faults.length > 0) return { kind, version, kubelet, faults };
  const others = [RUNTIME_FAULTS[kind].versionFaults, cgroups?.version === 2 ? oldRuncFaults : undefined];
  const found = await Promise.all(others.map((fact) => fact && get(optional(fact))));
  return { kind, version, kubelet, faults: found.flatMap((list) => list ?? []) };
};
