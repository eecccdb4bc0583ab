import { type Host, ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import { managedFolders } from './managed-folders.ts';
import type { Refusal, Service } from './service.ts';
import { listSetting, wordsOf } from './unit.ts';

const PATH_LISTS = ['ReadWritePaths', 'ReadOnlyPaths', 'InaccessiblePaths', 'BindPaths', 'BindReadOnlyPaths'];
/** Without the `-` that makes it optional, and outside what is made anew at each boot. */
const REQUIRED_PATH = /^\/(?!(?:var\/)?(?:run|tmp)\/|sys\/|proc\/|dev\/)[\w./-]+$/;

/** systemd sets up the service's own view of the files before any command, and ends with 226/NAMESPACE if it cannot. */
export function sandboxRefusals(host: Host, { settings }: Service): Refusal[] {
  const made = managedFolders(settings).map(({ path }) => `${path}/`);
  return PATH_LISTS.flatMap((key) => listSetting(settings, 'Service', key)).flatMap((setting) =>
    wordsOf(setting)
      .map((word) => word.replace(/:.*/, ''))
      .filter((path) => REQUIRED_PATH.test(path) && !made.some((folder) => folder.startsWith(`${path}/`)))
      .filter((path) => ifCaptured(() => host.stat(path).type) === 'missing')
      .map((path) => ({
        reason: `has ${path} in ${setting.key}=, which does not exist`,
        evidence: [setting.source],
        fix: `Create ${path}, or write -${path} in ${place(setting.source)}.`,
      })),
  );
}
