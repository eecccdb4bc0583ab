import * as v from 'valibot';
import { UsageError } from '../model/errors.ts';
import { MODES } from '../model/settings.ts';
import type { Target } from './install-target.ts';
import { CONFIG_FILE, configText } from './layout.ts';

export const RECORD_FILE = '/etc/kubelet-preflight/installed.json';

const absolute = v.pipe(v.string(), v.startsWith('/'));
const schema = v.object({
  /** Each has the agent's name in it, so that a damaged record cannot make `uninstall` remove anything else. */
  files: v.array(v.pipe(absolute, v.includes('kubelet-preflight'), v.excludes('/../'))),
  folders: v.array(absolute),
});

/** What `install` added, as opposed to what it found there. */
export type InstallRecord = v.InferOutput<typeof schema>;

export function readRecord(target: Target): InstallRecord | undefined {
  const bytes = target.read(RECORD_FILE);
  try {
    return bytes && v.parse(schema, JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    throw new UsageError(`${RECORD_FILE} is damaged; remove it and run this again`);
  }
}

/** A config is the operator's from the moment that it differs from one that the agent writes. */
export function configIsUntouched(target: Target): boolean {
  const text = target.entry(CONFIG_FILE)?.isFile() && target.read(CONFIG_FILE)?.toString();
  return MODES.some((mode) => text === configText(mode));
}
