import type { UnitSetting } from '../syntax/unit-file.ts';
import { listSetting, wordsOf } from './unit.ts';

/** By setting: where systemd makes the directories that it names. Each also gives a variable, such as STATE_DIRECTORY. */
const PARENTS: Readonly<Record<string, string>> = {
  RuntimeDirectory: '/run',
  StateDirectory: '/var/lib',
  CacheDirectory: '/var/cache',
  LogsDirectory: '/var/log',
  ConfigurationDirectory: '/etc',
};

export interface ManagedDirectory {
  path: string;
  variable: string;
  setting: UnitSetting;
}

/** The directories that systemd makes before it runs any command of a service. */
export function managedDirectories(settings: readonly UnitSetting[]): ManagedDirectory[] {
  return Object.entries(PARENTS).flatMap(([key, parent]) =>
    listSetting(settings, 'Service', key).flatMap((setting) =>
      wordsOf(setting).map((word) => ({
        path: `${parent}/${word.split(':')[0]}`,
        variable: key.replace('Directory', '_DIRECTORY').toUpperCase(),
        setting,
      })),
    ),
  );
}
