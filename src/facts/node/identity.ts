import { posix } from 'node:path';
import { type Digest, ifSeen } from '../../host/host.ts';
import { chosenDeployment } from '../../host/ostree.ts';
import { CannotLook } from '../../model/errors.ts';
import type { HostIdentity } from '../../model/report.ts';
import { type Fact, optional } from '../fact.ts';
import { layout } from '../installer/layout.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { kubeletActivity } from '../kubelet/running.ts';
import { stage } from '../kubelet/stage.ts';
import { launchOf } from '../launch/launch.ts';
import { startupOf } from '../launch/startup.ts';
import { firstLine, hostName } from '../system/host-name.ts';
import { SITE_DIRECTORY, USUAL_KUBELET_UNIT } from '../systemd/unit.ts';

/** A container's monitor outlives its runtime, and lives only as long as the container does. */
const MONITOR = /^(?:containerd-shim|docker-containe|conmon)/;
/** Plain Docker and Podman containers have such monitors too, and are no pods. */
const OF_A_POD = /\0k8s\.io\0|\0k8s_|\/run\/crio\//;

const anyPodRuns: Digest<undefined, boolean> = {
  id: 'any-pod-runs',
  compute: (files) =>
    files.list('/proc').some((pid) => {
      if (!/^\d+$/.test(pid)) return false;
      try {
        const name = files.read(`/proc/${pid}/comm`).text ?? '';
        return (
          name === 'pause\n' || (MONITOR.test(name) && OF_A_POD.test(files.read(`/proc/${pid}/cmdline`).text ?? ''))
        );
      } catch {
        // It ended while we looked.
        return false;
      }
    }),
};

/** Undefined where it cannot be seen. */
export const podsRunning: Fact<boolean | undefined> = async ({ host, get }) =>
  host.live ? get(optional(() => host.digest(anyPodRuns, undefined))) : undefined;

export const wrapperUnfollowed: Fact<true | undefined> = async ({ get }) =>
  get(launchOf(await get(kubeletUnit))).then(
    () => undefined,
    async (error) =>
      error instanceof CannotLook && (await get(optional(startupOf(await get(kubeletUnit)))))?.ending
        ? true
        : undefined,
  );

/** A unit that has kubelet.service as an alias takes that name's drop-ins too, and so is guarded. */
const unguardedUnit: Fact<string | undefined> = async ({ host, get }) => {
  const name = await get(kubeletUnit);
  if (name === USUAL_KUBELET_UNIT) return undefined;
  const alias = ifSeen(() => host.readLink(`${SITE_DIRECTORY}/${USUAL_KUBELET_UNIT}`));
  return alias && posix.basename(alias) === name ? undefined : name;
};

export const identity: Fact<HostIdentity> = async ({ get }) => ({
  name: (await get(hostName)) ?? 'unknown',
  layout: (await get(optional(layout))) ?? 'unknown',
  stage: (await get(optional(stage))) ?? 'unknown',
  machineId: await get(firstLine('/etc/machine-id')),
  productUuid: await get(firstLine('/sys/class/dmi/id/product_uuid')),
  podsRunning: await get(podsRunning),
  kubelet: await get(optional(kubeletActivity)),
  wrapperUnfollowed: await get(wrapperUnfollowed),
  unguardedUnit: await get(optional(unguardedUnit)),
  deployment: (await get(optional(({ host }) => host.digest(chosenDeployment, undefined)))) ?? undefined,
});
