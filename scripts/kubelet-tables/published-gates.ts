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
  const histories = new Map(
    v.parse(FeatureList, parse(text)).flatMap(({ name, versionedSpecs }) => {
      const past = versionedSpecs.filter((one) => atLeast(version, one.version));
      return past.length > 0 ? [[NAMES[name] ?? name, past] as const] : [];
    }),
  );
  // Other projects publish a file of this name and format, which would end every gate that is locked.
  if ([...histories.keys()].filter((name) => table.has(name)).length * 2 < histories.size)
    throw new Error('the file of gates is not that of Kubernetes: most of its gates are unknown');
  const found = new Map([...histories].map(([name, past]) => [name, newRow(past, release)]));
  // A wrong removal would fail healthy nodes, so only a gate that had been locked is ended unasked.
  const changes = arrivalsAndRemovals(
    table,
    found,
    release,
    (name, row) => !NEVER_LISTED.test(name) && (isLocked(row, version) || 'perhaps'),
  );
  for (const [name, past] of histories) {
    const [row, stage] = [changes.rows.get(name) ?? table.get(name), past.at(-1)];
    if (!row || !stage || !within(version, row)) continue;
    if (past.some((one) => one.version === stage.version && one.default !== stage.default)) {
      changes.questions.push(`${name} has two defaults in ${stage.version}, and the list does not say which holds`);
      continue;
    }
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

/** A stage of 1.0 stands for the time before there was a gate. */
function newRow(past: readonly v.InferOutput<typeof Stage>[], release: string): GateSpec {
  const first = past.find(({ version }) => version !== '1.0');
  return { since: first?.version ?? release, backportable: first?.preRelease !== 'Alpha' || undefined };
}
