import { type Fact, optional } from '../fact.ts';
import { loadableSettings } from '../kubelet/settings.ts';
import { mounts } from '../system/mounts.ts';
import { containerdReadings } from './containerd/config.ts';
import { containerdFaults } from './containerd/faults.ts';
import { crioFaults } from './crio/faults.ts';
import type { RuntimeKind } from './daemon.ts';
import { dockerFaults } from './docker/faults.ts';
import type { Fault } from './fault.ts';
import { runtime } from './selection.ts';

export interface ConfigReview {
  faults: Fault[];
  /** Faults that would stop some releases of a containerd whose version is not known. */
  undecided: Fault[];
}

const ofContainerd: Fact<ConfigReview> = async ({ get }) => {
  const [readings, table, kubelet] = await Promise.all([
    get(containerdReadings),
    get(optional(mounts)),
    get(loadableSettings),
  ]);
  // kubeadm writes systemd unless it is told otherwise.
  const wantsSystemd =
    kubelet.awaited !== undefined || (await get(optional(() => kubelet.get('cgroupDriver').value))) === 'systemd';
  const lists = readings.map((reading) => containerdFaults(reading, wantsSystemd, table));
  const isInAll = ({ summary }: Fault): boolean =>
    lists.every((list) => list.some((other) => other.summary === summary));
  return {
    faults: lists[0]?.filter(isInAll) ?? [],
    undecided: lists.flat().filter((fault) => fault.stops && !isInAll(fault)),
  };
};

const ofDocker: Fact<ConfigReview> = async ({ get }) => ({ faults: await get(dockerFaults), undecided: [] });

const REVIEWS: Readonly<Record<RuntimeKind, Fact<ConfigReview>>> = {
  containerd: ofContainerd,
  crio: async ({ get }) => ({ faults: await get(crioFaults), undecided: [] }),
  docker: ofDocker,
  'cri-dockerd': ofDocker,
};

export const configReview: Fact<ConfigReview> = async ({ get }) => get(REVIEWS[(await get(runtime)).kind]);
