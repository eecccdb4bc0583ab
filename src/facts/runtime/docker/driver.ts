import { CannotLook } from '../../../model/errors.ts';
import { place } from '../../../model/evidence.ts';
import { atLeast } from '../../../model/version.ts';
import type { Fact } from '../../fact.ts';
import { cgroupLayout } from '../../system/cgroups.ts';
import type { Driver, RuntimeDriver } from '../driver-side.ts';
import { dockerConfig } from './config.ts';
import { driverOption } from './refusals.ts';

export const dockerDriver: Fact<RuntimeDriver> = async ({ get }) => {
  const docker = await get(dockerConfig);
  const option = driverOption(docker);
  const path = option?.source.path ?? docker.file.value;
  const remedy: RuntimeDriver['remedy'] = (driver) => ({
    path,
    fix: option
      ? `Set native.cgroupdriver=${driver} in ${place(option.source)}, then restart Docker.`
      : `Add "exec-opts": ["native.cgroupdriver=${driver}"] to ${path}, then restart Docker.`,
    lasting: { kubespray: `docker_cgroup_driver: ${driver}` },
  });
  if (option?.value) {
    return {
      value: option.value as Driver,
      source: option.source,
      origin: `native.cgroupdriver, set in ${path}`,
      remedy,
    };
  }
  const cgroups = await get(cgroupLayout);
  if (cgroups.version === 2 && docker.version && !atLeast(docker.version, '20.10')) {
    throw new CannotLook(`Docker ${docker.version.text} cannot run on cgroup v2, so it has no driver there`);
  }
  const origin = `its default on cgroup v${cgroups.version}, as no native.cgroupdriver is set`;
  return { value: cgroups.version === 2 ? 'systemd' : 'cgroupfs', origin, remedy };
};
