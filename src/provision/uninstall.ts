import type { Change } from './install.ts';
import { configIsUntouched, RECORD_FILE, readRecord } from './install-record.ts';
import type { Target } from './install-target.ts';
import { BINARY_PATHS, CONFIG_FILE, installation, TIMER_UNIT, UNIT_FOLDER } from './layout.ts';

export interface Uninstalled {
  changes: Change[];
  /** Files of the agent that `install` did not add, or that the operator has since made their own. */
  kept: string[];
}

/** Removes what `install` recorded, the kubelet's drop-in first. */
export function uninstall(target: Target): Uninstalled {
  const record = readRecord(target);
  const { files, folders } = record ?? { files: [], folders: [] };
  const isOperators = (path: string): boolean =>
    target.linkTarget(path) === '/dev/null' || (path === CONFIG_FILE && !configIsUntouched(target));
  const doomed = files.filter((path) => !isOperators(path)).reverse();
  // Enabling the timer made this link, which would be left leading nowhere.
  if (doomed.includes(`${UNIT_FOLDER}/${TIMER_UNIT}`)) doomed.push(`${UNIT_FOLDER}/timers.target.wants/${TIMER_UNIT}`);

  const removed = [
    ...[...doomed, RECORD_FILE].filter((path) => target.remove(path)),
    ...folders.toReversed().filter((path) => target.removeIfEmpty(path)),
  ];
  const units = installation().units.map(({ name }) => `${UNIT_FOLDER}/${name}`);
  return {
    changes: removed.map((path) => ({ action: 'removed', path })),
    kept: [...BINARY_PATHS, CONFIG_FILE, ...units]
      .filter((path) => target.entry(path))
      // On CoreOS two of the binary's paths are one file.
      .filter((path, at, all) => all.findIndex((one) => target.local(one) === target.local(path)) === at),
  };
}
