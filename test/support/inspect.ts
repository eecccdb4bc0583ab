// Runs checks and facts on a modelled host, in this process.

import { inspect } from '../../src/cli/inspection.ts';
import { runChecks } from '../../src/engine/run.ts';
import { factContext } from '../../src/facts/fact.ts';
import { treeHost } from '../../src/host/open.ts';
import { parseSnapshot } from '../../src/host/snapshot/format.ts';
import { recordSnapshot } from '../../src/host/snapshot/record.ts';
import { snapshotHost } from '../../src/host/snapshot/replay.ts';
import { CannotLook } from '../../src/model/errors.ts';
import { silentLog } from '../../src/model/log.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';
import { parseVersion } from '../../src/model/version.ts';
import { writeCase } from './tree.ts';

const never = new AbortController().signal;

/**
 * A spec is a case's name, or a case as an object: `{ base, files, assume }`. It may also have `settings`, and
 * `probes`, which makes the host a live one: a function for each probe id, from its input to its result.
 */
function modelled({ root, assume, settings, probes }, answers) {
  const versions = Object.fromEntries(Object.entries(assume).map(([name, text]) => [name, parseVersion(text)]));
  const tree = treeHost(root, never, answers);
  const probe = async ({ id }, input) => {
    if (!probes[id]) throw new CannotLook(`the test has no answer for the probe ${id}`);
    return probes[id](input);
  };
  return {
    host: probes ? { ...tree, live: true, probe } : tree,
    settings: { ...DEFAULT_SETTINGS, assume: versions, ...settings },
  };
}

export async function reportOn(checks, spec) {
  return reportOnTree(checks, await writeCase(spec));
}

/** For a case that is written already, and may have been changed since. */
export function reportOnTree(checks, tree) {
  const { host, settings } = modelled(tree);
  return runChecks({ checks, settings, openHost: () => host, signal: never, log: silentLog });
}

export function reportWithGate(checks, tree) {
  const { host, settings } = modelled(tree);
  return inspect({ checks, settings, openHost: () => host, signal: never, log: silentLog });
}

/** The report with the gate's decision, and the same again from a snapshot of what that run asked. */
export async function reportAndReplay(checks, tree) {
  const answers = new Map();
  const { host, settings } = modelled(tree, answers);
  const on = (one) => inspect({ checks, settings, openHost: () => one, signal: never, log: silentLog });
  const report = await on(host);
  const { text } = await recordSnapshot(host, answers, settings, '0.0.0', async function* (one) {
    yield await on(one);
  });
  const stored = parseSnapshot('snapshot', text);
  return { report, replayed: await on(snapshotHost(stored)), snapshot: text };
}

/** `{ id, status, summary, findings }` */
export async function resultOf(check, spec) {
  return (await reportOn([check], spec)).checks[0];
}

export async function factOf(fact, spec) {
  const { host, settings } = modelled(await writeCase(spec));
  return factContext(host, settings).get(fact);
}
