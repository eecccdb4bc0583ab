import type { FactContext } from '../facts/fact.ts';
import { unlessHidden } from '../facts/fact.ts';
import type { Installer } from '../facts/installer/installer.ts';
import type { Judged } from '../model/problem.ts';
import { isEdit } from './order.ts';

type Unplanned = NonNullable<Judged['unplanned']>;

/** How to make a change outlast the installer that owns its file, or make it at all where the file is read-only. */
export function permanentFix(
  { host, settings }: FactContext,
  installers: readonly Installer[],
  { file, steps = [], setting, restores, release }: Unplanned,
  readOnly: string | undefined,
): string | undefined {
  const path = readOnly ?? file ?? steps.find(isEdit)?.path;
  if (path === undefined) return undefined;
  const paths = [path, unlessHidden(() => host.stat(path).realPath) ?? path];
  const owner = installers
    .flatMap(({ name, owns }) => owns.map((files) => ({ name, ...files })))
    .find((files) => paths.some((one) => files.paths.test(one)));
  // A tree's versions are always assumed, so only on a live host does an assumed one stand for an upgrade.
  const isUpgrade = host.live && release !== undefined && settings.assume[release] !== undefined;
  const atUpgrade =
    owner?.atUpgrade?.(setting) ??
    (owner?.rewritten
      ? 'the upgrade rewrites this file anyway, so this only comes back if you have set it there'
      : 'no known installer is sure to rewrite this file, so change it yourself');
  const lasts = owner?.permanent && !restores;
  const sentences = [
    readOnly &&
      `${readOnly} is read-only, so it cannot be changed in place: use a copy on a writable file system, and name that in a drop-in of the unit.`,
    lasts && owner.rewritten && `${owner.name} writes ${path} again ${owner.rewritten}.`,
    lasts && `To make the change permanent, ${owner.permanent?.(setting)}.`,
    lasts && owner.byHand,
    isUpgrade && `If this is an upgrade: ${atUpgrade}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}
