import { posix } from 'node:path';
import { type Fact, ifKnown, optional } from '../../../facts/fact.ts';
import { type Docker, dockerConfig } from '../../../facts/runtime/docker/config.ts';
import { driverOption } from '../../../facts/runtime/docker/refusals.ts';
import type { Driver } from '../../../facts/runtime/runtime.ts';
import { cgroupLayout } from '../../../facts/system/cgroups.ts';
import { linesOf } from '../../../facts/system/kernel-files.ts';
import { expandGlob } from '../../../host/glob.ts';
import { place } from '../../../model/evidence.ts';
import { type Fix, makeDirectory, restart, writeFile } from '../../../model/fix.ts';
import type { DriverChange, DriverReview } from '../runtime-faults.ts';
import { rewrite } from '../wording.ts';

export const dockerDriverReview: Fact<DriverReview> = async ({ get }) => {
  const [docker, cgroups] = await Promise.all([get(dockerConfig), get(optional(cgroupLayout))]);
  const option = driverOption(docker);
  return {
    origin: option?.value
      ? `native.cgroupdriver, set in ${option.source.path}`
      : `its default on cgroup v${cgroups?.version}, as no native.cgroupdriver is set`,
    change: (driver) => ({ fix: driverFix(docker, driver), ...(option ? {} : lineWithoutEffect(docker, driver)) }),
  };
};

function driverFix(docker: Docker, driver: Driver): Fix {
  const option = driverOption(docker);
  const setting = { key: 'docker.native.cgroupdriver', value: driver } as const;
  if (option) {
    const text = `Set native.cgroupdriver=${driver} in ${place(option.source)}, then restart Docker.`;
    const edit = rewrite(option.source, `cgroupdriver=${option.value}`, `cgroupdriver=${driver}`);
    return { text, setting, file: option.source.path, steps: edit && [...edit, restart('docker')] };
  }
  const [file, entry] = [docker.file.value, `"exec-opts": ["native.cgroupdriver=${driver}"]`];
  const isBlank = !docker.root && docker.values('exec-opts').length === 0;
  const steps = isBlank
    ? [makeDirectory(posix.dirname(file)), writeFile(file, `{ ${entry} }`), restart('docker')]
    : undefined;
  return { text: `Add ${entry} to ${file}, then restart Docker.`, setting, file, steps };
}

/** Not all of /etc/docker, whose key.json is a private key. */
const LOOK_ALIKES = [
  '/etc/docker/d*',
  '/etc/default/docker',
  '/etc/sysconfig/docker',
  '/etc/systemd/system/docker.service.d/*',
];

/** A line that asks for `driver`, where dockerd gets no such option. */
function lineWithoutEffect({ host, file }: Docker, driver: Driver): Omit<DriverChange, 'fix'> {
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
