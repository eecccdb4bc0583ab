import type { FactContext } from '../facts/fact.ts';
import { type Owner, ownerOf } from '../facts/installer/index.ts';
import { droppedAt, type Installer } from '../facts/installer/installer.ts';
import type { Fix } from '../model/fix.ts';
import { isEdit } from './order.ts';

export function fileOf({ file, steps = [] }: Fix): string | undefined {
  return file ?? steps.find(isEdit)?.path;
}

/** How to make a change outlast the installer that owns its file, or make it at all where the file is read-only. */
export function permanentFix(
  context: FactContext,
  installers: readonly Installer[],
  fix: Fix,
  { readOnly, isOfUpgrade }: { readOnly?: string; isOfUpgrade: boolean },
): string | undefined {
  const path = readOnly ?? fileOf(fix);
  if (path === undefined) return undefined;
  const owner = ownerOf(context.host, installers, path);
  const lasts = owner?.permanent && !fix.restores;
  const sentences = [
    readOnly &&
      `${readOnly} is read-only, so it cannot be changed in place: use a copy on a writable file system, and name that in a drop-in of the unit.`,
    lasts && owner.rewritten && `${owner.name} writes ${path} again ${owner.rewritten}.`,
    lasts && `To make the change permanent, ${owner.permanent?.(fix.setting)}.`,
    lasts && owner.byHand,
    isOfUpgrade && fix.setting && !owner?.rewritten && `No known installer changes this in ${path} at the upgrade.`,
    owner && ifStillToCome(context, owner, fix),
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** A tree seldom tells what is installed, so its one assumed version may have been meant as an upgrade. */
function ifStillToCome({ host, settings }: FactContext, owner: Owner, { setting }: Fix): string | undefined {
  const { kubelet } = settings.assume;
  if (host.live || !settings.previewsUpgrade || !kubelet || settings.installed.kubelet || !setting) return undefined;
  return ['always', `1.${kubelet.minor}`].includes(droppedAt(owner, setting) ?? '')
    ? `If the upgrade to ${kubelet.text} is still to come, ${owner.upgrading?.by} sees to this: check with --assume kubelet=INSTALLED..${kubelet.text}.`
    : undefined;
}
