// What the installer sees to at an upgrade, so that it is no problem of the operator's.
import type { Fact } from '../../facts/fact.ts';
import { installers, ownerOf } from '../../facts/installer/index.ts';
import { droppedAt, spelt, type Upgrading } from '../../facts/installer/installer.ts';
import { fileOf } from '../../fix/permanent.ts';
import type { CauseId } from '../../model/causes/index.ts';
import { type Finding, pass } from '../../model/finding.ts';
import type { Judged } from '../../model/problem.ts';
import { atLeast } from '../../model/version.ts';
import { kubeletChange, versionChanges } from './changes.ts';

/** Gives the pass that takes the place of a problem which the upgrade brings on, if the installer fixes it. */
export const fixedByInstaller: Fact<(problem: Judged) => Finding | undefined> = async ({ host, get }) => {
  const [present, changes, kubelet] = await Promise.all([get(installers), get(versionChanges), get(kubeletChange)]);
  if (!kubelet || atLeast(kubelet.from, kubelet.to.text)) return () => undefined;
  const isOnTheWay = (release: string): boolean =>
    release === 'always' || (!atLeast(kubelet.from, release) && atLeast(kubelet.to, release));
  // A version that is asked for by name is not the installer's choice.
  const namesRuntime = changes.some(({ program }) => ['containerd', 'crio', 'docker'].includes(program));
  const upgrading = namesRuntime ? undefined : present.find((one) => one.upgrading)?.upgrading;

  return (problem) => {
    const prevention = upgrading?.prevents?.[problem.cause as CauseId];
    if (upgrading && prevention) return setAside(problem, upgrading, prevention);
    const [path, setting] = [problem.unplanned && fileOf(problem.unplanned), problem.unplanned?.setting];
    if (!path || !setting) return undefined;
    const { key, entry } = setting;
    const owner = ownerOf(host, present, path);
    const release = owner && droppedAt(owner, setting);
    if (!owner?.upgrading || !release || !isOnTheWay(release)) return undefined;
    const name = entry ?? spelt({ key });
    const isGone = problem.cause === 'kubelet-flag-unknown' || problem.cause === 'feature-gate-unknown';
    return setAside(problem, owner.upgrading, isGone ? `drops ${name} from ${path}` : `corrects ${name} in ${path}`);
  };
};

function setAside({ message, evidence }: Judged, { by, provided }: Upgrading, action: string): Finding {
  return pass(`${by} ${action}`, {
    message: `Without that: ${message}`,
    evidence,
    fix: provided,
    atUpgrade: 'set-aside',
  });
}
