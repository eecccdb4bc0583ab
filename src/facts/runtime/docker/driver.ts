import { expandGlob } from '../../../host/glob.ts';
import { CannotLook } from '../../../model/errors.ts';
import { place } from '../../../model/evidence.ts';
import { atLeast } from '../../../model/version.ts';
import type { Fact } from '../../fact.ts';
import { ifKnown } from '../../fact.ts';
import { cgroupLayout } from '../../system/cgroups.ts';
import { linesOf } from '../../system/kernel-files.ts';
import type { Driver, DriverRemedy, RuntimeDriver } from '../driver-side.ts';
import { type Docker, dockerConfig } from './config.ts';
import { driverOption } from './refusals.ts';

export const dockerDriver: Fact<RuntimeDriver> = async ({ get }) => {
  const docker = await get(dockerConfig);
  const option = driverOption(docker);
  const path = option?.source.path ?? docker.file.value;
  const remedy: RuntimeDriver['remedy'] = (driver) => ({
    path,
    ...(option ? {} : lineWithoutEffect(docker, driver)),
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

/** Not all of /etc/docker, whose key.json is a private key. */
const LOOK_ALIKES = [
  '/etc/docker/d*',
  '/etc/default/docker',
  '/etc/sysconfig/docker',
  '/etc/systemd/system/docker.service.d/*',
];

/** A line that asks for `driver`, where dockerd gets no such option. */
function lineWithoutEffect({ host, file }: Docker, driver: Driver): Pick<DriverRemedy, 'note' | 'evidence'> {
  const asks = new RegExp(`cgroup[\\w.-]{0,8} ?[=:] ?${driver}`, 'i');
  // This is only a hint, so a file that cannot be looked at must not make the driver unknown.
  const line = [file.value, ...LOOK_ALIKES.flatMap((pattern) => ifKnown(() => expandGlob(host, pattern)))]
    .flatMap((path) => ifKnown(() => linesOf(path, host.read(path).text)))
    .find(({ text }) => asks.test(text));
  if (!line) return {};
  const reason = line.text.includes('native.cgroupdriver=')
    ? `dockerd gets its options only from ${file.value} and its command line, and that line reaches neither`
    : 'the option is spelt native.cgroupdriver';
  return { note: `${place(line)} asks for ${driver}, but ${reason}.`, evidence: [line] };
}
