import { type Fact, optional } from '../../../facts/fact.ts';
import { kubeletVersion } from '../../../facts/kubelet/launch.ts';
import { daemonFlags } from '../../../facts/runtime/daemon.ts';
import { dockerFiles } from '../../../facts/runtime/docker/config.ts';
import { CRI_DOCKERD, DOCKER } from '../../../facts/runtime/docker/daemon.ts';
import { runtime } from '../../../facts/runtime/selection.ts';
import { requiresSocketUnit, socketUnitOf } from '../../../facts/runtime/starters.ts';
import { unitNamed } from '../../../facts/systemd/unit.ts';
import { NotApplicable } from '../../../model/errors.ts';
import { place } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { lacksCgroupV2, lacksCriV1 } from '../mismatches.ts';
import type { RuntimeFaults } from '../runtime-faults.ts';
import { refusal } from '../wording.ts';
import { apiVersionFaults } from './api-version.ts';
import { dockerConfigReview } from './config.ts';
import { dockerDriverReview } from './driver.ts';
import { dockerPrograms } from './programs.ts';

/** Through the kubelet's own dockershim. */
export const dockerFaults: RuntimeFaults = {
  config: dockerConfigReview,
  registries() {
    throw new NotApplicable("Docker's registries are part of its config (see runtime-config)");
  },
  programs: dockerPrograms,
  mismatches: [lacksCgroupV2('20.10', 'kubelet')],
  versionFaults: async ({ get }) =>
    apiVersionFaults(await get(dockerFiles), { name: 'kubelet', version: await get(kubeletVersion) }),
  driver: dockerDriverReview,
  underOtherDriver: () => ({ consequence: 'The kubelet will exit at start', stops: 'kubelet' }),
  keepsItsDriver: true,
};

const withoutSocketUnit: Fact<Problem[]> = async ({ get }) => {
  const { unit, socket } = await get(runtime);
  const address = daemonFlags(await get(CRI_DOCKERD.launch), 'container-runtime-endpoint').at(-1);
  const activator = socketUnitOf(unit);
  if (!address?.value.startsWith('fd://') || (await get(unitNamed(activator))).state === 'found') return [];
  if (await get(requiresSocketUnit(unit))) return [];
  return [
    refusal(
      'cri-dockerd',
      'cri-dockerd has no socket to take over',
      `it listens on fd://, and there is no ${activator}`,
      {
        cause: 'socket-unit-missing',
        evidence: [address.source],
        fix: `Install ${activator}, or write unix://${socket} in place of fd:// in ${place(address.source)}.`,
      },
    ),
  ];
};

const WITHOUT_DOCKER: Problem = {
  cause: 'runtime-not-installed',
  stops: 'kubelet',
  summary: 'cri-dockerd has no Docker to talk to',
  message:
    'The kubelet will exit at start: cri-dockerd only passes its calls on to Docker, and docker.service is not installed.',
  fix: 'Install Docker, or point the kubelet at another runtime.',
};

export const criDockerdFaults: RuntimeFaults = {
  ...dockerFaults,
  endpoint: async ({ get }) => [
    ...((await get(optional(withoutSocketUnit))) ?? []),
    ...((await get(DOCKER.installedUnit)) ? [] : [WITHOUT_DOCKER]),
  ],
  mismatches: [lacksCriV1('0.3')],
  versionFaults: async ({ get }) =>
    apiVersionFaults(await get(dockerFiles), { name: 'cri-dockerd', version: await get(CRI_DOCKERD.version) }),
  underOtherDriver: () => ({ consequence: "Pods will run, but outside the kubelet's cgroups and their limits" }),
  keepsItsDriver: false,
};
