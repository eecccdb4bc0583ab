import * as v from 'valibot';
import { parse } from 'yaml';
import { gateDefault, isLocked } from '../../src/facts/kubelet/gates.ts';
import type { GateSpec } from '../../src/facts/kubelet/tables/gates.ts';
import { atLeast, within } from '../../src/model/version.ts';
import { arrivalsAndRemovals, type Changes, versionOf } from './changes.ts';

const Stage = v.object({
  default: v.boolean(),
  lockToDefault: v.boolean(),
  preRelease: v.string(),
  version: v.string(),
});
const FeatureList = v.pipe(v.array(v.object({ name: v.string(), versionedSpecs: v.array(Stage) })), v.nonEmpty());

/** The list names a gate by its Go constant. */
const NAMES: Readonly<Record<string, string>> = {
  CPUCFSQuotaPeriod: 'CustomCPUCFSQuotaPeriod',
  RuntimeClassInImageCriAPI: 'RuntimeClassInImageCriApi',
};

/** It leaves out the gates of the gate library and of client-go. */
const NEVER_LISTED = /^(?:All(?:Alpha|Beta)$|Clients|Informer|InOrderInformers|WatchListClient$)|FIFO$/;

/** From the text of upstream's versioned_feature_list.yaml, as that release has it. */
export function gateChanges(table: ReadonlyMap<string, GateSpec>, text: string, release: string): Changes<GateSpec> {
  const version = versionOf(release);
  const stages = new Map(
    v.parse(FeatureList, parse(text)).flatMap(({ name, versionedSpecs }) => {
      const stage = versionedSpecs.findLast((one) => atLeast(version, one.version));
      return stage ? [[NAMES[name] ?? name, stage] as const] : [];
    }),
  );
  const found = new Map(
    [...stages].map(([name, { preRelease }]): [string, GateSpec] => [
      name,
      { since: release, backportable: preRelease !== 'Alpha' || undefined },
    ]),
  );
  // A wrong removal would fail healthy nodes, so only a gate that had been locked is ended unasked.
  const changes = arrivalsAndRemovals(
    table,
    found,
    release,
    (name, row) => !NEVER_LISTED.test(name) && (isLocked(row, version) || 'perhaps'),
  );
  for (const [name, stage] of stages) {
    const row = changes.rows.get(name) ?? table.get(name);
    if (!row || !within(version, row)) continue;
    const [flips, locks] = [
      gateDefault(row, version) !== stage.default,
      isLocked(row, version) !== stage.lockToDefault,
    ];
    if (!flips && !locks) continue;
    const others = (row.flips ?? []).filter((one) => one !== release);
    const all = flips ? (row.flips?.includes(release) ? others : [...others, release]) : (row.flips ?? []);
    const locked = locks ? (stage.lockToDefault ? release : undefined) : row.locked;
    changes.rows.set(name, { ...row, flips: all.length > 0 ? all : undefined, locked });
  }
  return changes;
}
