// Runs checks and facts on a modelled host, in this process.
import { runChecks } from '../../src/engine/run.ts';
import { factContext } from '../../src/facts/fact.ts';
import { treeHost } from '../../src/host/open.ts';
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
function modelled({ root, assume, settings, probes }) {
  const versions = Object.fromEntries(Object.entries(assume).map(([name, text]) => [name, parseVersion(text)]));
  const tree = treeHost(root, never);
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

/** `{ id, status, summary, findings }` */
export async function resultOf(check, spec) {
  return (await reportOn([check], spec)).checks[0];
}

export async function factOf(fact, spec) {
  const { host, settings } = modelled(await writeCase(spec));
  return factContext(host, settings).get(fact);
}
