import { exists, ifCaptured } from '../../../host/host.ts';
import { CannotLook } from '../../../model/errors.ts';
import { LIMITS } from '../../../model/limits.ts';
import { ifKnown } from '../../fact.ts';
import type { Crio } from './config.ts';

const ROOTS_OWN = '/root/.config/containers';

/** CRI-O's registries.conf, which may not exist, and then its drop-ins. One in root's home hides those in /etc. */
export function registriesPaths({ host, option }: Crio): [string, ...string[]] {
  const named = option('registries-conf')?.value;
  const [home = '/etc/containers'] = ifKnown(() =>
    !named && exists(host, `${ROOTS_OWN}/registries.conf`) ? [ROOTS_OWN] : [],
  );
  const directory = option('registries-conf-dir')?.value ?? `${home}/registries.conf.d`;
  const dropIns = (ifCaptured(() => host.list(directory)) ?? []).filter((name) => name.endsWith('.conf'));
  if (dropIns.length > LIMITS.imports) throw new CannotLook(`${directory} holds more than ${LIMITS.imports} files`);
  return [named ?? `${home}/registries.conf`, ...dropIns.map((name) => `${directory}/${name}`)];
}
