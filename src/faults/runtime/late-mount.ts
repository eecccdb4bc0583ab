import { posix } from 'node:path';
import { type Fact, optional } from '../../facts/fact.ts';
import type { Launch } from '../../facts/launch/launch.ts';
import { bootMounts, unitOfPath } from '../../facts/system/fstab.ts';
import { mounts } from '../../facts/system/mounts.ts';
import { listSetting, waitsFor, wordsOf } from '../../facts/systemd/unit.ts';
import { place, type Sourced } from '../../model/evidence.ts';
import type { Problem } from '../../model/problem.ts';

const holds = (directory: string, path: string): boolean => `${path}/`.startsWith(`${posix.resolve('/', directory)}/`);

/** The boot does not wait for a `nofail` volume, so a runtime may start on the empty directory beneath it. */
export function unmountedVolume(daemon: string, { unit }: Launch, data: Sourced<string>): Fact<Problem[]> {
  const look: Fact<Problem[]> = async (context) => {
    const { host, get } = context;
    const [table, path] = [await get(mounts), host.stat(data.value).realPath];
    const volume = bootMounts(host).findLast(({ point, options }) => options.includes('nofail') && holds(point, path));
    if (!volume) return [];
    const point = posix.resolve('/', volume.point);
    const isRequired = listSetting(unit.settings, 'Unit', 'RequiresMountsFor')
      .flatMap(wordsOf)
      .some((one) => holds(point, one));
    if (isRequired || table.all.some((mount) => mount.point === point)) return [];
    if (await waitsFor(context, unit.name, unitOfPath(point, 'mount'))) return [];
    return [
      {
        cause: 'runtime-volume-not-mounted',
        summary: `${point} is not mounted, and ${daemon} does not wait for it`,
        message: `${daemon} keeps its images in ${data.value}, and ${place(volume.source)} mounts ${point} with nofail. So ${daemon} starts on the empty directory beneath, and loses sight of its containers once the volume is mounted.`,
        evidence: [volume.source, data.source],
        fix: `Stop ${daemon}, mount ${point}, and start it again. Add RequiresMountsFor=${point} under [Unit] in a drop-in of ${unit.name}.`,
      },
    ];
  };
  return async ({ get }) => (await get(optional(look))) ?? [];
}
